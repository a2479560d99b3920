"""A solution as the document that docs/certificate.md specifies, and back."""

from dataclasses import asdict
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fairexact.check.reading import weights
from fairexact.documents import parts
from fairexact.documents.parts import number, optional_number, optional_text
from fairexact.model.answer import Answer, Check, Piece
from fairexact.model.cell_map import Rule
from fairexact.model.cells import Cells, Group, integer_array
from fairexact.model.numbers import fraction_text, integer_text, score_text
from fairexact.model.outcomes import RATE_NAMES, dpp_of
from fairexact.model.problem import PREDICTIVE_PARITY, Problem
from fairexact.model.solution import Solution

FORMAT = "fairexact-solution"


def solution_document(solution: Solution) -> dict[str, Any]:
    answer, problem, rates = solution._answer, solution.problem, solution.optimal_rates
    parity = problem.fairness == PREDICTIVE_PARITY
    return {
        "format": FORMAT,
        "version": 1,
        "status": solution.status,
        "problem": parts.problem_record(problem),
        "loss": optional_text(solution.loss),
        "infimum": optional_text(solution.infimum),
        "unconstrained_loss": fraction_text(solution.unconstrained_loss),
        "gap": optional_text(solution.gap),
        "dpp": optional_text(dpp_of(solution.rates.values()) if parity else None),
        "optimal_rates": rates and list(map(fraction_text, rates)),
        "population_bound": optional_text(solution.population_bound),
        "condition_star": answer.condition_star,
        "threshold_rule": answer.threshold_rule,
        "rule": _rule_record(answer.rule),
        "rates": [
            {"group": group, **{name: optional_text(outcome.rate(name)) for name in RATE_NAMES}}
            for group, outcome in solution.rates.items()
        ],
        "certificate": _certificate(answer, problem),
        "baseline": solution._baseline and _optimum_record(solution._baseline),
        "checks": list(map(asdict, solution.checks)),
        "source": parts.source_record(solution._cells.source),
        "cells": cells_record(solution._cells),
    }


def _rule_record(rule: Rule | None) -> list[dict[str, Any]] | None:
    return None if rule is None else parts.map_record(rule, "accept", fraction_text)


def _multipliers(answer: Answer) -> list[dict[str, str]]:
    return [
        {"group": group, "rate": rate, "value": fraction_text(value)}
        for (group, rate), value in sorted(answer.multipliers.items())
    ]


def _optimum_record(answer: Answer) -> dict[str, Any]:
    return {
        "loss": optional_text(answer.loss),
        "rule": _rule_record(answer.rule),
        "multipliers": _multipliers(answer),
    }


def _certificate(answer: Answer, problem: Problem) -> dict[str, Any]:
    if problem.deterministic:
        return {"method": "search"}
    if problem.fairness == PREDICTIVE_PARITY:
        pieces = [
            {
                "low": fraction_text(piece.low),
                "high": fraction_text(piece.high),
                "slopes": list(map(optional_text, piece.slopes)),
            }
            for piece in answer.pieces
        ]
        return {"method": "precisions", "pieces": pieces}
    return {
        "method": "multipliers",
        "multipliers": _multipliers(answer),
        "rate_ends": list(map(_optimum_record, answer.rate_ends)),
    }


def cells_record(cells: Cells) -> dict[str, Any]:
    def xs(group: Group) -> list[str]:
        # numpy prints a float as its shortest decimal, which is what the float means.
        plain = group.values.dtype != object or cells.kind == "feature"
        return list(map(str if plain else score_text, group.values))

    def texts(column: NDArray[Any]) -> list[str]:
        return list(map(integer_text if column.dtype == object else str, column.tolist()))

    return {
        "kind": cells.kind,
        "weighting": cells.weighting,
        "pooled": cells.pooled,
        "digits": cells.digits,
        "groups": [
            {
                "name": group.name,
                "x": xs(group),
                "negatives": texts(group.negatives),
                "positives": texts(group.positives),
            }
            for group in cells.groups
        ],
    }


def read_solution(document: dict[str, Any]) -> Solution:
    """From a document that the checker has accepted."""
    cells = _read_cells(document)
    certificate, rates = document["certificate"], document["optimal_rates"]

    def rule(record: Any) -> Rule | None:
        if record is None:
            return None
        return parts.read_map(record, cells.kind, cells.digits, "accept", number)

    def multipliers(record: dict[str, Any]) -> dict[tuple[str, str], Fraction]:
        return {(m["group"], m["rate"]): number(m["value"]) for m in record.get("multipliers", ())}

    def optimum(record: dict[str, Any]) -> Answer:
        return Answer("optimal", number(record["loss"]), rule(record["rule"]), multipliers(record))

    answer = Answer(
        document["status"],
        optional_number(document["loss"] or document["infimum"]),
        rule(document["rule"]),
        multipliers(certificate),
        rates and (number(rates[0]), number(rates[1])),
        tuple(map(optimum, certificate.get("rate_ends", ()))),
        tuple(
            Piece(number(p["low"]), number(p["high"]), tuple(map(optional_number, p["slopes"])))
            for p in certificate.get("pieces", ())
        ),
        document["condition_star"],
        document["threshold_rule"],
    )
    return Solution(
        parts.read_problem(document["problem"]),
        number(document["unconstrained_loss"]),
        tuple(Check(**check) for check in document["checks"]),
        cells,
        answer,
        document["baseline"] and optimum(document["baseline"]),
    )


def _read_cells(document: dict[str, Any]) -> Cells:
    record = document["cells"]
    sides = [
        [weights(group[side], side) for side in ("negatives", "positives")]
        for group in record["groups"]
    ]
    total = sum(sum(side) for own in sides for side in own)
    groups = tuple(
        Group(
            group["name"],
            np.array(
                group["x"] if record["kind"] == "feature" else list(map(parts.score, group["x"])),
                dtype=object,
            ),
            *(integer_array(side, total) for side in own),
        )
        for group, own in zip(record["groups"], sides, strict=True)
    )
    return Cells(
        record["kind"],
        groups,
        record["weighting"],
        digits=record["digits"],
        pooled=record["pooled"],
        source=parts.read_source(document["source"]),
    )
