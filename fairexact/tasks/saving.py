"""Save, load and verify."""

import os
from dataclasses import dataclass
from typing import Any

from fairexact.check.reading import Rejected, TooLarge
from fairexact.check.solution import check_data, check_solution
from fairexact.documents import representations, solutions
from fairexact.documents.files import json_text, read_json, replacing, require_format
from fairexact.errors import CertificateError, InputError, LimitError, require_type
from fairexact.model.cells import Cells
from fairexact.model.distribution import Distribution, cells_in
from fairexact.model.solution import Solution
from fairexact.representation.kernel import Representation
from fairexact.tables.opening import PathLike
from fairexact.tables.writing import write_rows


@dataclass(frozen=True)
class Verification:
    """The checker's verdict. It is true in an `if` only when the solution is valid."""

    # The condition that fails, or None.
    reason: str | None
    data_checked: bool = False
    # False when the file holds pooled scores and no data was given.
    pooling_checked: bool = False

    @property
    def valid(self) -> bool:
        return self.reason is None

    def __bool__(self) -> bool:
        return self.valid


def save(result: Solution | Representation, path: PathLike) -> None:
    """Write JSON. A representation is exported instead if the name ends in .csv or .graphml."""
    require_type(result, Solution, Representation)
    ending = os.path.splitext(path)[1].lower()
    if isinstance(result, Solution) and ending in (".csv", ".graphml"):
        raise InputError(f"cannot write {os.fspath(path)}: a solution is saved as JSON")
    with replacing(path) as stream:
        if isinstance(result, Solution):
            stream.write(json_text(solutions.solution_document(result)))
        elif ending == ".csv":
            write_rows(stream, representations.representation_rows(result))
        elif ending == ".graphml":
            stream.write(representations.graphml_text(result))
        else:
            stream.write(json_text(representations.representation_document(result)))


def load_solution(path: PathLike) -> Solution:
    """Open a saved solution. One that the checker rejects raises `CertificateError`."""
    document = document_of(path)
    if reason := _fault(document):
        raise CertificateError(f"{os.fspath(path)} is rejected: {reason}")
    return solutions.read_solution(document)


def load_representation(path: PathLike) -> Representation:
    """Open a saved representation, or a table with the columns x, z, point and probability."""
    name = os.fspath(path)
    if name.lower().endswith((".csv", ".tsv", ".txt", ".gz", ".xlsx", ".parquet")):
        return representations.read_representation_table(path)
    document = read_json(path)
    require_format(document, name, representations.FORMAT)
    return representations.read_representation(document, name)


def verify(solution: Solution | PathLike, dist: Distribution | None = None) -> Verification:
    """Recheck a solution or its file with no solver, and against the data if that is given."""
    document = document_of(solution)
    verdict = verify_alone(document)
    return verify_data(document, cells_in(dist)) if verdict and dist is not None else verdict


def document_of(solution: Solution | PathLike) -> dict[str, Any]:
    if isinstance(solution, Solution):
        return solutions.solution_document(solution)
    require_type(solution, Solution, str, os.PathLike)
    document: dict[str, Any] = read_json(solution)
    require_format(document, os.fspath(solution), solutions.FORMAT)
    return document


def verify_alone(document: dict[str, Any]) -> Verification:
    reason = _fault(document)
    return Verification(reason, pooling_checked=reason is None and not document["cells"]["pooled"])


def verify_data(document: dict[str, Any], cells: Cells) -> Verification:
    """For a document that is valid by itself."""
    try:
        check_data(document, solutions.cells_record(cells))
    except Rejected as error:
        return Verification(str(error))
    return Verification(None, data_checked=True, pooling_checked=True)


def _fault(document: dict[str, Any]) -> str | None:
    try:
        check_solution(document)
    except Rejected as error:
        return str(error)
    except TooLarge as error:
        raise LimitError(str(error)) from None
    return None
