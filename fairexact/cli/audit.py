"""`audit`."""

from dataclasses import replace
from typing import Any

import click

from fairexact.cli.options import (
    DATA,
    PROBLEM,
    Options,
    problem_of,
    read_cells,
    read_data,
    remembered_flags,
    with_flags,
)
from fairexact.cli.output import command_line, emit, require_writable
from fairexact.documents.parts import source_record
from fairexact.errors import InputError, quoted
from fairexact.model.problem import Problem
from fairexact.report.audits import (
    audit_record,
    audit_report,
    downstream_record,
    representation_report,
)
from fairexact.report.terminal import progress_bar
from fairexact.tasks.auditing import audit_probabilities, audit_rule, threshold_rule
from fairexact.tasks.representing import audit_cells
from fairexact.tasks.saving import load_representation, load_solution

_SUBJECTS = ("decision", "threshold", "solution", "representation")


@click.command()
@click.argument("data", required=False)
@click.option("--decision", metavar="COL", help="A column of decisions, or of probabilities.")
@click.option(
    "--accepted", metavar="VALUE", multiple=True, help="A decision that means yes. Repeatable."
)
@click.option("--threshold", metavar="T", help="The rule: accept when the score is at least T.")
@click.option("--solution", metavar="FILE", help="A saved solution, to try on these rows.")
@click.option("--representation", metavar="FILE", help="A saved representation, or your own CSV.")
@with_flags(*DATA, *PROBLEM, "json", "report")
def audit(**options: Any) -> bool:
    """Measure the gap and the loss of a rule or a representation."""
    require_writable(options)
    if sum(options[name] is not None for name in _SUBJECTS) != 1:
        raise InputError(f"give exactly one of --{', --'.join(_SUBJECTS)}")
    if options["accepted"] and options["decision"] is None:
        raise InputError("--accepted goes with --decision")
    if options["representation"] is not None:
        return _audit_representation(options)

    with_x = True
    if options["solution"] is not None:
        solution = load_solution(options["solution"])
        fitted, words = solution._cells, f"the rule in {options['solution']}"
        problem = problem_of(options, solution.problem)
        cells = read_cells(options, remembered_flags(fitted.source, fitted.kind, fitted.digits))
        found = audit_rule(cells, solution._rule, problem)
    elif options["threshold"] is not None:
        problem, words = problem_of(options), f"score >= {options['threshold']}"
        cells = read_cells(options, None if options["example"] else {"score": "x"})
        found = audit_rule(cells, threshold_rule(cells, options["threshold"]), problem)
    else:
        problem, words = problem_of(options), f"column {quoted(options['decision'])}"
        reading = read_data(options)
        assert reading.decisions is not None
        with_x = reading.cells is not None
        found = audit_probabilities(reading.decisions, reading.cells, problem)
    report = audit_report(found, words, with_x)
    emit(options, report, lambda: audit_record(found), [command_line("audit", options)])
    return found.fair


def _audit_representation(options: Options) -> bool:
    representation = load_representation(options["representation"])
    remembered = Problem(skip_undefined=representation.skip_undefined)
    problem = problem_of(
        options, replace(remembered, fairness=representation.fairness or remembered.fairness)
    )
    cell_map = representation._map
    cells = read_cells(
        options, remembered_flags(representation._source, cell_map.kind, cell_map.digits)
    )
    with progress_bar("Checking every classifier") as progress:
        found = audit_cells(cells, representation, problem, progress)
    emit(
        options,
        representation_report(representation, found, cells),
        lambda: {**downstream_record(found), "source": source_record(cells.source)},
        [command_line("audit", options)],
    )
    return found.fair
