"""`represent`."""

import shlex
from itertools import chain
from typing import Any

import click

from fairexact.cli.options import DATA, problem_of, read_cells, with_flags
from fairexact.cli.output import command_line, emit, require_writable, write_csv
from fairexact.documents.representations import representation_document
from fairexact.errors import InputError
from fairexact.model.distribution import Distribution
from fairexact.report.audits import downstream_record, representation_report
from fairexact.report.terminal import progress_bar
from fairexact.representation.placing import encode
from fairexact.tasks.representing import represent_cells
from fairexact.tasks.saving import save

_PROBLEM = ("fairness", "alpha", "skip-undefined")


@click.command()
@click.argument("data", required=False)
@with_flags(*DATA, *_PROBLEM)
@click.option(
    "--out", metavar="FILE", help="Save as JSON; a name in .csv or .graphml exports that."
)
@click.option(
    "--encode", metavar="ROWS.csv", help="Write a drawn point and the label for each person."
)
@click.option("--seed", type=click.IntRange(min=0), help="The seed for --encode.")
@with_flags("json", "report")
def represent(**options: Any) -> bool:
    """Build a representation on which every classifier is fair."""
    require_writable(options)
    if (options["encode"] is None) != (options["seed"] is None):
        raise InputError("--encode and --seed go together")
    problem, cells = problem_of(options), read_cells(options)
    with progress_bar("Checking every classifier") as progress:
        representation = represent_cells(cells, problem, progress)
    if options["encode"]:
        people = encode(representation, Distribution._of(cells), seed=options["seed"])
        rows = ((point, str(label)) for point, label in people)
        write_csv(options["encode"], chain([("point", "label")], rows))
    commands, saved = [], options["out"]
    if saved:
        save(representation, saved)
    if not saved or saved.lower().endswith(".graphml"):
        saved = "representation.json"
        commands.append(f"{command_line('represent', options)} --out {saved}")
    commands.append(f"{command_line('audit', options)} --representation {shlex.quote(saved)}")

    audit = representation.audit
    assert audit is not None
    emit(
        options,
        representation_report(representation, audit, cells),
        lambda: {**downstream_record(audit), **representation_document(representation)},
        commands,
    )
    return True
