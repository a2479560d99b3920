"""`solve` and `frontier`."""

from dataclasses import asdict
from typing import Any

import click

from fairexact.cli.options import DATA, PROBLEM, problem_of, read_cells, with_flags
from fairexact.cli.output import command_line, emit, require_writable, warn, write_csv
from fairexact.documents.files import json_text, replacing
from fairexact.documents.parts import problem_record, source_record
from fairexact.documents.solutions import solution_document
from fairexact.errors import InputError
from fairexact.model.numbers import decimal_text, fraction_text
from fairexact.report.solutions import frontier_report, solution_report
from fairexact.tasks.frontiers import ARGUMENTS, frontier_of
from fairexact.tasks.saving import save
from fairexact.tasks.solving import METHODS, solve_problem


@click.command()
@click.argument("data", required=False)
@with_flags(*DATA, *PROBLEM)
@click.option(
    "--method",
    type=click.Choice(METHODS),
    default="auto",
    help="auto runs both routes on all but large problems.",
)
@click.option("--out", metavar="FILE", help="Save the solution with its certificate.")
@with_flags("json", "report")
def solve(**options: Any) -> bool:
    """Find the best fair rule, and prove it best."""
    require_writable(options)
    problem = problem_of(options)
    problem.require_solvable()
    solution = solve_problem(read_cells(options), problem, options["method"])
    saved = options["out"] or "solution.json"
    commands = [command_line("verify", options, saved, only=["example"])]
    if options["out"]:
        save(solution, options["out"])
    else:
        commands.insert(0, command_line("solve", options) + " --out solution.json")
    emit(options, solution_report(solution), lambda: solution_document(solution), commands)
    return solution.status == "optimal"


@click.command()
@click.argument("data", required=False)
@click.option(
    "--over", type=click.Choice(ARGUMENTS), required=True, help="What varies from 0 to 1."
)
@with_flags(*DATA, *PROBLEM, "json")
@click.option("--csv", is_flag=True, help="Print the vertices as CSV.")
@click.option("--out", metavar="FILE", help="Save them as CSV, or as JSON if FILE ends in .json.")
def frontier(**options: Any) -> bool:
    """The exact vertices of a trade-off curve."""
    require_writable(options)
    if options["csv"] and options["json"]:
        raise InputError("give --csv or --json, not both")
    problem, cells = problem_of(options), read_cells(options)
    curve = frontier_of(cells, problem, options["over"])
    record = {
        "over": curve.over,
        "vertices": [list(map(fraction_text, vertex)) for vertex in curve.vertices],
        "problem": problem_record(problem),
        "checks": list(map(asdict, curve.checks)),
        "source": source_record(cells.source),
    }
    rows = [
        [curve.over, "loss", f"{curve.over}_decimal", "loss_decimal"],
        *(
            [*map(fraction_text, v), *(decimal_text(part, 15) for part in v)]
            for v in curve.vertices
        ),
    ]
    if (out := options["out"]) and out.lower().endswith(".json"):
        with replacing(out) as stream:
            stream.write(json_text(record))
    elif out:
        write_csv(out, rows)
    if options["csv"]:
        warn(cells.source.warnings)
        write_csv(None, rows)
    else:
        emit(options, frontier_report(curve, cells), lambda: record)
    return True
