"""Tables for Jupyter, and the words for a block of cells."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import islice
from typing import Any

from fairexact.model.cell_map import Block
from fairexact.model.numbers import score_text

ROWS_SHOWN = 40
_FEATURES_NAMED = 6


def html_table(caption: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    shown = list(islice(rows, ROWS_SHOWN + 1))
    if len(shown) > ROWS_SHOWN:
        shown[-1] = ["..."] * len(header)

    def line(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(line("td", row) for row in shown)
    # These classes keep MathJax from reading a name with dollar signs as a formula.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><caption>{escape(caption)}</caption>'
        f"<thead>{line('th', header)}</thead><tbody>{body}</tbody></table>"
    )


def printable(text: str) -> str:
    """Control characters as escapes, so that a name cannot steer a terminal or forge a line."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def block_words(blocks: Sequence[Block[Any]], index: int) -> str:
    """`x1; x2`, or `0.2 <= score < 0.9`. Many features are summarised by the two at the ends."""
    block = blocks[index]
    if len(block.features) > _FEATURES_NAMED:
        return f"{len(block.features):,} cells: {block.features[0]}; ...; {block.features[-1]}"
    if block.features:
        return "; ".join(block.features)
    ceiling = blocks[index - 1].floor if index else None
    if block.floor is None:
        return "any score" if ceiling is None else f"score < {score_text(ceiling)}"
    if ceiling is None:
        return f"score >= {score_text(block.floor)}"
    return f"{score_text(block.floor)} <= score < {score_text(ceiling)}"
