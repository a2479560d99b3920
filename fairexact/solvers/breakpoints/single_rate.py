"""Theorems 1 to 4, for any number of groups, any alpha and any tolerance.

A rule is fair when all groups' rates lie in one window [start, start + tolerance]. Each group
takes the point of the window that is nearest to its own best rate. The loss is then convex in
`start`, and bends only where an end of the window meets a boundary.
"""

from bisect import bisect_left
from collections.abc import Callable
from fractions import Fraction

from fairexact.model.answer import Answer, Multipliers, RowKey
from fairexact.model.cell_map import rule_over
from fairexact.model.cells import Cells
from fairexact.model.notions import Rate
from fairexact.model.problem import Problem
from fairexact.solvers.breakpoints.chain import Axis, Chain, Position, merged_boundaries

_ZERO = Fraction(0)


class RateLine:
    """The groups' chains along one rate. Built once, it answers for any alpha or tolerance."""

    def __init__(self, cells: Cells, chains: list[Chain], rate: Rate | None) -> None:
        self.cells = cells
        self.chains = chains
        self.axes = [Axis(c, rate) for c in chains if rate and rate.denominator(c.group)]
        self.boundaries = merged_boundaries(self.axes)

    def solve(self, problem: Problem) -> Answer:
        start = self.best_start(problem) if problem.rate is None else problem.rate
        positions = self.positions(problem, start)
        optimal_rates = None
        if problem.has_common_rate and problem.rate is None and self.axes:
            highest = start
            if start < 1 and not self._slope(problem, start):
                highest = self._first(lambda at: self._slope(problem, at) > 0, problem)
            optimal_rates = start, highest
        return Answer(
            "optimal",
            Multipliers(self.multipliers(problem, start, positions)),
            self.loss(problem, positions),
            rule_over(self.cells, {c.group.name: c.blocks(at) for c, at in positions.items()}),
            optimal_rates,
        )

    def best_start(self, problem: Problem) -> Fraction:
        """The lowest optimal window."""
        return self._first(lambda start: self._slope(problem, start) >= 0, problem)

    def positions(self, problem: Problem, start: Fraction) -> dict[Chain, Position]:
        positions: dict[Chain, Position] = {c: c.bayes_position(problem) for c in self.chains}
        end = _end_of_window(problem, start)
        for axis in self.axes:
            raised = max(positions[axis.chain], axis.first(start))
            positions[axis.chain] = min(raised, axis.last(end))
        return positions

    def loss(self, problem: Problem, positions: dict[Chain, Position]) -> Fraction:
        cost = sum((chain.cost(at, problem) for chain, at in positions.items()), _ZERO)
        return problem.loss(cost, self.cells.groups)

    def _first(self, holds: Callable[[Fraction], bool], problem: Problem) -> Fraction:
        """The first bend from which a condition on the rising slope holds."""
        last = 1 - problem.tolerance

        def search(shift: Fraction) -> Fraction:
            def start(boundary: tuple[int, int]) -> Fraction:
                rate = Fraction(*boundary)
                return min(max(rate - shift, _ZERO), last) if problem.tolerance else rate

            def is_far_enough(boundary: tuple[int, int]) -> bool:
                at = start(boundary)
                return at == last or holds(at)

            index = bisect_left(self.boundaries, True, key=is_far_enough)
            return start(self.boundaries[index]) if self.boundaries else _ZERO

        at_the_start = search(_ZERO)
        return min(at_the_start, search(problem.tolerance)) if problem.tolerance else at_the_start

    def _slope(self, problem: Problem, start: Fraction) -> Fraction:
        """How the cost changes as the window moves up from `start`."""
        slope, end = _ZERO, _end_of_window(problem, start)
        for axis in self.axes:
            pushed = axis.slope(axis.edge_after(start), problem)
            if not problem.tolerance or pushed > 0:
                slope += pushed
            else:
                slope += min(axis.slope(axis.edge_after(end), problem), _ZERO)
        return slope

    def multipliers(
        self, problem: Problem, start: Fraction, positions: dict[Chain, Position]
    ) -> dict[RowKey, Fraction]:
        """Prices on the rates at which no group wants to move, and which sum to 0."""
        ranges = [self._prices(problem, axis, start, positions[axis.chain]) for axis in self.axes]
        prices = []
        for low, high in ranges:
            price = _ZERO if low is None else max(low, _ZERO)
            prices.append(price if high is None else min(price, high))
        excess = sum(prices, _ZERO) if problem.rate is None else _ZERO
        for index, (low, high) in enumerate(ranges):
            if not excess:
                break
            moved = prices[index] - excess
            moved = moved if low is None else max(moved, low)
            moved = moved if high is None else min(moved, high)
            excess += moved - prices[index]
            prices[index] = moved
        scale = problem.cost_scale * self.cells.total
        return {
            (axis.rate.name, (axis.chain.group.name,)): price / scale
            for axis, price in zip(self.axes, prices, strict=True)
        }

    @staticmethod
    def _prices(
        problem: Problem, axis: Axis, start: Fraction, position: Position
    ) -> tuple[Fraction | None, Fraction | None]:
        """The range of prices that keep a group at its rate. None is no bound."""
        rate = axis.at(position) if problem.tolerance else start
        low = None if rate == 1 else -axis.slope(axis.edge_after(rate), problem)
        high = None if rate == 0 else -axis.slope(axis.edge_before(rate), problem)
        # Only an end of the window that the group touches can push it.
        if problem.tolerance and rate > start:
            low = _ZERO if low is None else max(low, _ZERO)
        if problem.tolerance and rate < start + problem.tolerance:
            high = _ZERO if high is None else min(high, _ZERO)
        return low, high


def _end_of_window(problem: Problem, start: Fraction) -> Fraction:
    return start + problem.tolerance if problem.tolerance else start
