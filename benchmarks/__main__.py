"""python -m benchmarks [NAME...]"""

import sys

import click

from benchmarks import cells, instances, scores, tables

_ALL = (
    cells.lp,
    cells.growth,
    cells.parity,
    scores.sorting,
    scores.peers,
    tables.reading,
    instances.claims,
)
BENCHMARKS = {benchmark.__name__: benchmark for benchmark in _ALL}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
def main(names: tuple[str, ...]) -> None:
    """Run the named benchmarks, or all. The status is 1 if a target is missed."""
    missed = False
    for name in names or BENCHMARKS:
        for figure in BENCHMARKS[name]():
            click.echo(figure)
            missed |= not figure.met
    sys.exit(missed)


main()
