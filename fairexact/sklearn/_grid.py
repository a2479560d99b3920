"""FairBayes-DPP's two steps after training: test Condition (*), then search a grid."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from fractions import Fraction

from fairexact.errors import InputError
from fairexact.model.cell_map import Block, CellMap, Rule, threshold_blocks
from fairexact.model.cells import Cells, Group
from fairexact.model.outcomes import outcomes_of, weights_by_block
from fairexact.model.problem import Problem


@dataclass(frozen=True)
class GridChoice:
    thresholds: dict[str, Fraction]
    gap: Fraction

    @property
    def rule(self) -> Rule:
        cuts = self.thresholds.items()
        return CellMap("score", {group: threshold_blocks(at) for group, at in cuts})


def condition_star_fault(cells: Cells, cost: Fraction) -> str | None:
    """Why the empirical Condition (*) fails, with the scores taken as probabilities."""
    needed = max(Fraction(group.total_positives, group.total) for group in cells.groups)
    unconstrained = CellMap("score", {None: threshold_blocks(cost)})
    for group, outcome in outcomes_of(unconstrained, cells).items():
        if outcome.precision is None:
            return f"group {group!r} has no score at or above the cost {float(cost):g}"
        if outcome.precision < needed:
            return (
                f"at the cost threshold group {group!r} has precision "
                f"{float(outcome.precision):.4f}, under the highest base rate {float(needed):.4f}"
            )
    return None


def search_grid(cells: Cells, problem: Problem, steps: int, tolerance: Fraction) -> GridChoice:
    """The thresholds of least risk whose precisions are within `tolerance`, or else closest."""
    if not all(group.values[-1] >= 0 and group.values[0] <= 1 for group in cells.groups):
        raise InputError("FairBayes-DPP needs scores that are probabilities, from 0 to 1")
    grid = [Fraction(step, steps) for step in range(steps, -1, -1)]
    bins = CellMap("score", {None: tuple(Block(at, floor=at or None) for at in grid)})
    options = [_options(group, problem, bins) for group in cells.groups]
    precisions = [[precision for precision, *_ in own] for own in options]
    # Each precision in turn is the lowest one. These are the first options at or above it.
    starts = {
        low: [bisect_left(own, low) for own in precisions]
        for low in sorted(set().union(*precisions))
        if all(low <= own[-1] for own in precisions)
    }
    closest = min(
        max(own[index] for own, index in zip(precisions, first, strict=True)) - low
        for low, first in starts.items()
    )
    windows = (
        [
            own[index : bisect_right(sorted_own, low + max(tolerance, closest))]
            for own, sorted_own, index in zip(options, precisions, first, strict=True)
        ]
        for low, first in starts.items()
    )
    choices = ([min(own, key=lambda option: option[1]) for own in w] for w in windows if all(w))
    best = min(choices, key=lambda choice: sum(cost for _, cost, _ in choice))
    return GridChoice(
        {group.name: threshold for group, (*_, threshold) in zip(cells.groups, best, strict=True)},
        max(best)[0] - min(best)[0],
    )


def _options(
    group: Group, problem: Problem, bins: CellMap[Fraction]
) -> list[tuple[Fraction, int, Fraction]]:
    """The precision, cost and value of each threshold that accepts someone new, by precision."""
    options, negatives, positives = [], 0, 0
    for threshold, more_negatives, more_positives in weights_by_block(bins, group):
        negatives, positives = negatives + more_negatives, positives + more_positives
        if more_negatives or more_positives:
            precision = Fraction(positives, negatives + positives)
            options.append((precision, problem.cost(negatives, positives), threshold))
    return sorted(options)
