"""Show that no fair 0/1 rule is cheaper. No short certificate exists, so this searches again."""

import heapq
import math
from collections.abc import Iterable
from fractions import Fraction
from itertools import accumulate
from typing import TypeAlias

from fairexact.check.instance import COUNTED, Group, Instance
from fairexact.check.multipliers import least_sum
from fairexact.check.reading import TooLarge

_MOST_STEPS = 10_000_000
_MOST_STEPS_IN_A_PLANE = 40_000
# A group's rates over a denominator common to all groups (None where undefined), and their cost.
Point: TypeAlias = tuple[tuple[int | None, ...], int]


def fair_rule_beats(instance: Instance, loss: Fraction | None) -> bool:
    """Whether some fair deterministic rule has less than `loss`; for None, whether any exists."""
    table, unit = instance.table, instance.false_positive_cost.denominator
    prices = int(instance.false_positive_cost * unit), -int(instance.false_negative_cost * unit)
    least = {g.name: least_sum(g.combined(*prices), table.by_score) for g in table.groups}
    # How much the groups may spend in all, above their own unconstrained costs.
    allowance = sum(prices[0] * g.totals[0] - prices[1] * g.totals[1] for g in table.groups) + 1
    if loss is not None:
        allowance = math.ceil((loss - instance.rejecting_all) * unit * table.total)
        allowance -= sum(least.values())

    groups = [g for g in table.groups if any(g.size(rate) for rate in instance.rates)]
    if not groups:
        return allowance > 0
    complete = all(g.size(rate) for g in groups for rate in instance.rates)
    exactly_equal = complete and not instance.tolerance
    in_a_plane = len(instance.rates) == 2 and not exactly_equal
    _require_size(instance, groups, _MOST_STEPS_IN_A_PLANE if in_a_plane else _MOST_STEPS)

    scale = math.lcm(*(g.size(rate) or 1 for g in groups for rate in instance.rates))
    choices = (
        _points(instance, g, g.combined(*prices), scale, least[g.name], allowance) for g in groups
    )
    if exactly_equal:
        totals = dict(next(choices))
        for points in choices:
            totals = {at: totals[at] + cost for at, cost in points if at in totals}
        if instance.rate is not None:
            totals = {at: cost for at, cost in totals.items() if at[0] == instance.rate * scale}
        return any(total < allowance for total in totals.values())
    width = math.floor(instance.tolerance * scale)
    search = _fits_in_a_square if in_a_plane else _fits_in_a_window
    return search([list(points) for points in choices], width, allowance)


def _require_size(instance: Instance, groups: list[Group], limit: int) -> None:
    steps = 0
    for group in groups:
        sums = zip(*(accumulate(group.combined(*COUNTED[r])) for r in instance.rates), strict=True)
        states = 1
        for totals in sums:
            steps += states
            if steps > limit:
                raise TooLarge(f"the deterministic search is past its limit of {limit:,} steps")
            if not instance.table.by_score:
                states = min(2 * states, math.prod(total + 1 for total in totals))


def _points(
    instance: Instance, group: Group, costs: list[int], scale: int, least: int, allowance: int
) -> Iterable[Point]:
    """Each reachable set of rates once, with its least cost above `least`, if affordable."""
    base = sum(group.totals) + 1
    columns = [group.combined(*COUNTED[rate]) for rate in instance.rates]
    keys = (
        columns[0] if len(columns) == 1 else [a * base + b for a, b in zip(*columns, strict=True)]
    )
    cheapest = {0: 0}

    def keep(additions: Iterable[tuple[int, int]]) -> None:
        for at, spent in additions:
            if spent <= cheapest.get(at, spent):
                cheapest[at] = spent

    if instance.table.by_score:
        keep(zip(accumulate(keys), accumulate(costs), strict=True))
    else:
        for key, cost in zip(keys, costs, strict=True):
            keep([(at + key, spent + cost) for at, spent in cheapest.items()])

    factors = [scale // size if (size := group.size(rate)) else 0 for rate in instance.rates]
    for at, spent in cheapest.items():
        if spent - least < allowance:
            if len(factors) == 1:
                yield (at * factors[0],), spent - least
            else:
                pairs = zip(divmod(at, base), factors, strict=True)
                yield tuple(n * factor if factor else None for n, factor in pairs), spent - least


def _fits_in_a_window(choices: list[list[Point]], width: int, allowance: int) -> bool:
    """Whether one point a group, with last rates at most `width` apart, costs under `allowance`."""
    if not all(choices):
        return False
    events = []
    for index, points in enumerate(choices):
        if points[0][0][-1] is None:
            allowance -= min(cost for _, cost in points)
        else:
            events += [(rates[-1] or 0, cost, index) for rates, cost in points]
    events.sort()
    heaps: dict[int, list[tuple[int, int]]] = {index: [] for *_, index in events}
    for top, cost, index in events:
        heap = heaps[index]
        heapq.heappush(heap, (cost, top))
        while heap[0][1] < top - width:
            heapq.heappop(heap)
        # A window improves only when its newest point is the cheapest of its group.
        if heap[0] != (cost, top):
            continue
        total = 0
        for other in heaps.values():
            while other and other[0][1] < top - width:
                heapq.heappop(other)
            if not other:
                break
            total += other[0][0]
        else:
            if total < allowance:
                return True
    return not events and allowance > 0


def _fits_in_a_square(choices: list[list[Point]], width: int, allowance: int) -> bool:
    """Halve the range of the square's left edge, and drop a range if even its union is too dear."""
    edges = sorted({at[0] for points in choices for at, _ in points if at[0] is not None}) or [0]
    pending = [(edges, choices)]
    while pending:
        edges, choices = pending.pop()
        low, high = edges[0], edges[-1] + width
        inside = [[p for p in own if p[0][0] is None or low <= p[0][0] <= high] for own in choices]
        if _fits_in_a_window(inside, width, allowance):
            if len(edges) == 1:
                return True
            pending += [(edges[: len(edges) // 2], inside), (edges[len(edges) // 2 :], inside)]
    return False
