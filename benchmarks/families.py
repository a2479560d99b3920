"""Families at every limit at once: how long a formula and a proof take."""

import random
import time
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import sympy

import fairexact as fx
from benchmarks.measure import Figure
from fairexact.workbench.families.formulas import MOST_DEGREE, MOST_DIGITS
from fairexact.workbench.families.parametric import (
    MOST_CELLS,
    MOST_DETERMINISTIC_CELLS,
    MOST_GROUPS,
)

t = sympy.Symbol("t")
# The polynomials' coefficients are about a digit longer than the values that they mix.
_UNIT = 10 ** (MOST_DIGITS - 1)


def mixture_of(values: list[int]) -> Any:
    """Bernstein's polynomial. From 0 to 1 it stays among the values, in units of 1 / `_UNIT`."""
    degree = len(values) - 1
    terms = (
        sympy.Rational(value, _UNIT) * sympy.binomial(degree, k) * t**k * (1 - t) ** (degree - k)
        for k, value in enumerate(values)
    )
    return sympy.expand(sum(terms))


def random_polynomial(rng: random.Random, low: int, high: int) -> Any:
    return mixture_of([rng.randrange(low, high) for _ in range(MOST_DEGREE + 1)])


def random_family(rng: random.Random, cells: int) -> fx.Family:
    places = [divmod(cell, MOST_GROUPS) for cell in range(cells)]
    keys = [(f"x{x}", f"z{z}", label) for x, z in places for label in (0, 1)]

    def split_of_one() -> list[int]:
        cuts = sorted(rng.sample(range(1, _UNIT), len(keys) - 1))
        return [high - low for low, high in pairwise([0, *cuts, _UNIT])]

    splits = [split_of_one() for _ in range(MOST_DEGREE + 1)]
    masses = {key: mixture_of([split[i] for split in splits]) for i, key in enumerate(keys)}
    return fx.Family(masses, (t, 0, 1))


def families() -> Iterator[Figure]:
    for cells, deterministic in ((MOST_CELLS, False), (MOST_DETERMINISTIC_CELLS, True)):
        rng = random.Random(0)
        family = random_family(rng, cells)
        options = {
            "alpha": random_polynomial(rng, _UNIT // 4, 3 * _UNIT // 4),
            "tolerance": random_polynomial(rng, 1, _UNIT // 2 if deterministic else _UNIT // 8),
            "deterministic": deterministic,
        }
        what = f"{cells} cells{', 0/1 rules' * deterministic}: seconds"

        start = time.perf_counter()
        odds = family.solve("equalized_odds", **options)
        detail = f"({len(odds.ends) + 1} pieces)"
        yield Figure(f"{what} to solve equalized odds", time.perf_counter() - start, detail)

        opportunity = family.solve("eo", **options)
        start = time.perf_counter()
        # Equalized odds asks for more than equal opportunity does.
        assert family.prove(odds.loss >= opportunity.loss)
        yield Figure(f"{what} to prove that it costs no less than eo", time.perf_counter() - start)
