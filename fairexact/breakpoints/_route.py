"""The breakpoint route's one entrance."""

from collections.abc import Callable

from fairexact.breakpoints._chain import chains_of
from fairexact.breakpoints._equalized_odds import RocRegions
from fairexact.breakpoints._predictive_parity import solve_predictive_parity
from fairexact.breakpoints._single_rate import RateLine
from fairexact.model.answer import Answer
from fairexact.model.cells import Cells
from fairexact.model.problem import NOTIONS, PREDICTIVE_PARITY, Problem


def breakpoint_solver(cells: Cells, fairness: str) -> Callable[[Problem], Answer]:
    """Sort the cells once, for any number of problems under one notion."""
    if fairness == PREDICTIVE_PARITY:
        return lambda problem: solve_predictive_parity(cells, problem)
    rates = NOTIONS[fairness]
    if len(rates) == 2:
        return RocRegions(cells, chains_of(cells)).solve
    return RateLine(cells, chains_of(cells), rates[0] if rates else None).solve
