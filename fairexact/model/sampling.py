"""What a sample says about the population it was drawn from. See docs/mathematics.md."""

import math
from collections.abc import Mapping
from decimal import Decimal, localcontext
from fractions import Fraction

from fairexact.model.cells import Cells
from fairexact.model.outcomes import GroupOutcome
from fairexact.model.problem import Problem

_ONE_IN = 20  # a 95% statement fails one time in twenty
_GRID = 10_000


def population_bound(cells: Cells, problem: Problem, gap: Fraction) -> Fraction | None:
    """Bound the population gap of any rising rule, by the Dvoretzky-Kiefer-Wolfowitz inequality."""
    if cells.kind != "score" or cells.weighting != "rows" or len(cells.groups) < 2:
        return None
    sizes = [sorted(rate.denominator(group) for group in cells.groups) for rate in problem.rates]
    if not sizes or any(own[0] == 0 for own in sizes):
        return None
    with localcontext(prec=50):
        budget = Decimal(2 * _ONE_IN * len(sizes) * len(cells.groups)).ln()
        slack = max(sum((budget / (2 * size)).sqrt() for size in own[:2]) for own in sizes)
    return min(Fraction(1), Fraction(math.ceil((gap + Fraction(slack)) * _GRID), _GRID))


def gap_intervals(
    outcomes: Mapping[str, GroupOutcome], rates: tuple[str, ...], reached: Mapping[str, int]
) -> dict[str, tuple[float, float]]:
    """Simultaneous 95% intervals for the population gaps of one fixed rule on fresh rows.

    `reached` counts each group's people who have some chance of acceptance.
    """
    budget = math.log(2 * _ONE_IN * len(outcomes) * max(len(rates), 1))
    intervals = {}
    for rate in rates:
        ends = []
        for group, outcome in outcomes.items():
            top, bottom = outcome.ratio(rate)
            size = Fraction(reached[group]) if rate == "precision" else bottom
            ends.append(_interval(top, bottom, size, budget) if bottom else (0.0, 1.0))
        pairs = [(ends[i], other) for i in _extremes(ends) for other in ends[:i] + ends[i + 1 :]]
        intervals[rate] = (
            max([0.0, *(one[0] - other[1] for one, other in pairs)]),
            max([0.0, *(one[1] - other[0] for one, other in pairs)]),
        )
    return intervals


def _extremes(ends: list[tuple[float, float]]) -> set[int]:
    """The two highest by each end: only they can be the upper group of the widest pair."""
    return {
        index
        for side in (0, 1)
        for index in sorted(range(len(ends)), key=lambda index: ends[index][side])[-2:]
    }


def _interval(
    top: Fraction, bottom: Fraction, size: Fraction, budget: float
) -> tuple[float, float]:
    """Invert Chernoff's bound for the mean of `size` independent values in [0, 1]."""
    estimate, weight = float(top / bottom), float(bottom / size)
    people = float(min(size, Fraction(10**30)))

    def plausible(truth: float) -> bool:
        mean = truth + weight * (estimate - truth)
        pairs = ((mean, truth), (1 - mean, 1 - truth))
        divergence = sum(a * math.log(a / b) if b > 0 else math.inf for a, b in pairs if a > 0)
        return people * divergence <= budget

    def edge(outside: float) -> float:
        inside = estimate
        for _ in range(40):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if plausible(middle) else (inside, middle)
        return outside

    return edge(0.0), edge(1.0)
