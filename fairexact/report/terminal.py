"""Reports and progress bars on the terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress as Bars
from rich.table import Column, Table
from rich.text import Text

from fairexact.model.display import printable
from fairexact.report.outline import Report
from fairexact.tables.sheet import Progress


def show(report: Report) -> None:
    # In a pipe or a file, nothing is folded to fit a screen.
    console = Console(width=None if sys.stdout.isatty() else 1000)

    def line(text: str, style: str = "") -> None:
        console.print(Text(printable(text), style), soft_wrap=True)

    line(report.title, "bold")
    for warning in report.warnings:
        line(f"Warning: {warning}", "yellow")
    for section in report.sections:
        line("")
        line(section.title, "bold")
        for text in section.lines:
            line("  " + text)
        if section.header:
            columns = (Column(Text(name), overflow="fold") for name in section.header)
            table = Table(*columns, box=None, padding=(0, 0, 0, 2), header_style="italic")
            for row in section.rows:
                table.add_row(*(Text(printable(cell)) for cell in row))
            for parts in console.render_lines(table, pad=False):
                joined = Text.assemble(*((part.text, part.style or "") for part in parts))
                joined.rstrip()
                console.print(joined, soft_wrap=True)


@contextmanager
def progress_bar(description: str) -> Iterator[Progress]:
    """A bar on standard error, shown only if that is a terminal."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield lambda done, total: None
        return
    with Bars(console=console, transient=True, redirect_stdout=False) as bars:
        task = bars.add_task(description, total=None)
        yield lambda done, total: bars.update(task, completed=done, total=total)
