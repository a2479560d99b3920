"""`verify` and `apply`, which start from a saved solution."""

from dataclasses import asdict
from typing import Any

import click

from fairexact.cli.options import (
    DATA,
    FILE,
    flags_of,
    naming_remembered,
    read_cells,
    remembered_flags,
    with_flags,
)
from fairexact.cli.output import emit, require_writable, write_csv
from fairexact.documents.parts import optional_number, read_problem, read_source, source_record
from fairexact.errors import InputError
from fairexact.model.cells import Cells
from fairexact.model.numbers import with_decimal
from fairexact.report.outline import Report, Section, data_section, problem_words
from fairexact.report.terminal import progress_bar
from fairexact.tasks.applying import applied_rows
from fairexact.tasks.certifying import proof_words
from fairexact.tasks.saving import (
    Verification,
    document_of,
    load_solution,
    verify_alone,
    verify_data,
)


@click.command()
@click.argument("file")
@click.argument("data", required=False)
@with_flags(*DATA, "json")
def verify(**options: Any) -> bool:
    """Recheck a saved solution with no solver, and against DATA if given."""
    with_data = options["data"] is not None or options["example"] is not None
    if not with_data and flags_of(options).as_record():
        raise InputError("data flags need DATA")
    document = document_of(options["file"])
    verdict, cells = verify_alone(document), None
    if verdict and with_data:
        stated = document["cells"]
        remembered = remembered_flags(
            read_source(document["source"]), stated["kind"], stated["digits"]
        )
        cells = read_cells(options, remembered)
        verdict = verify_data(document, cells)
    source = None if cells is None else source_record(cells.source)
    emit(
        options,
        _verdict_report(document, verdict, cells),
        lambda: {"valid": verdict.valid, **asdict(verdict), "source": source},
    )
    return verdict.valid


def _verdict_report(document: dict[str, Any], verdict: Verification, cells: Cells | None) -> Report:
    # The file chooses the flags, and so which rows count. The reader must see what they did.
    read = [] if cells is None else [data_section(cells)]
    warnings = () if cells is None else cells.source.warnings
    if not verdict:
        return Report(f"REJECTED: {verdict.reason}", read, warnings)
    problem = read_problem(document["problem"])
    lines = [f"status {document['status']}"]
    for name in ("loss", "infimum"):
        if (value := optional_number(document[name])) is not None:
            lines.append(f"{name} {with_decimal(value)}")
    lines.append(proof_words(problem))
    for rate in problem.rates:
        if lacking := [own["group"] for own in document["rates"] if own[rate.name] is None]:
            warnings += (rate.left_out_words(lacking),)
    if verdict.data_checked:
        lines.append("the cells in the file are those of the data")
    else:
        lines.append("this holds for the cells in the file; give DATA to compare them with it")
    if document["cells"]["pooled"]:
        lines.append(
            "the pooling of the scores hides no better threshold"
            if verdict.pooling_checked
            else "the scores are pooled, and the pooling went unchecked: that needs DATA"
        )
    return Report(
        f"Verified: {problem_words(problem)}", [*read, Section("Checks", lines)], warnings
    )


@click.command()
@click.argument("file")
@click.argument("data")
@click.option("--seed", type=click.IntRange(min=0), help="Also draw a decision for each row.")
@click.option("--out", metavar="FILE.csv", help="Write here instead of to standard output.")
@with_flags("group", "feature", "score", *FILE)
def apply(**options: Any) -> bool:
    """Add a saved rule's probabilities, and decisions, to each row."""
    require_writable(options)
    solution = load_solution(options["file"])
    cells = solution._cells
    remembered = remembered_flags(cells.source, cells.kind, cells.digits)
    flags = flags_of(options, remembered)
    with naming_remembered(options, remembered), progress_bar("Applying") as progress:
        write_csv(
            options["out"],
            applied_rows(solution._rule, options["data"], flags, options["seed"], progress),
        )
    return True
