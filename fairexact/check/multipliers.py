"""The lower bound that multipliers give on the loss of every fair rule."""

import math
import operator
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, compress, repeat
from typing import Any, TypeAlias

from fairexact.check.instance import COUNTED, Group, Instance
from fairexact.check.reading import Rejected, fields, fraction, require, shown, typed

Multipliers: TypeAlias = dict[tuple[str, str], Fraction]


@dataclass(frozen=True)
class Priced:
    """What accepting each cell adds to the priced loss, in units of 1 / `scale`."""

    groups: list[Group]
    amounts: list[int]
    scale: int


def read_multipliers(instance: Instance, value: object) -> Multipliers:
    groups = {group.name: group for group in instance.table.groups}
    multipliers: Multipliers = {}
    for entry in typed(value, list, "the multipliers"):
        name, rate, amount = fields(entry, "a multiplier", "group", "rate", "value")
        key = typed(name, str, "a multiplier's group"), typed(rate, str, "a multiplier's rate")
        known = name in groups and rate in instance.rates and key not in multipliers
        require(known, f"the multiplier for {key} is repeated or belongs to no constraint")
        multipliers[key] = fraction(amount, "a multiplier")
        require(
            not multipliers[key] or groups[name].size(rate) > 0, f"{key} is skipped, yet priced"
        )
    for rate in instance.rates if instance.rate is None else ():
        total = sum(amount for (_, own), amount in multipliers.items() if own == rate)
        require(total == 0, f"the multipliers for {rate} do not sum to 0")
    return {key: amount for key, amount in multipliers.items() if amount}


def priced_cells(instance: Instance, multipliers: Multipliers) -> list[Priced]:
    """One list of cells for each rule that can be chosen on its own."""
    table = instance.table
    prices = []
    for group in table.groups:
        price = [
            instance.false_positive_cost / table.total,
            -instance.false_negative_cost / table.total,
        ]
        for rate in instance.rates:
            if amount := multipliers.get((group.name, rate)):
                price = [
                    p + amount * n / group.size(rate)
                    for p, n in zip(price, COUNTED[rate], strict=True)
                ]
        prices.append(price)

    def in_units(group: Group, price: list[Fraction], scale: int) -> list[int]:
        return group.combined(*(p.numerator * (scale // p.denominator) for p in price))

    scales = [math.lcm(price[0].denominator, price[1].denominator) for price in prices]
    if not instance.blind:
        triples = zip(table.groups, prices, scales, strict=True)
        return [Priced([g], in_units(g, price, scale), scale) for g, price, scale in triples]
    scale = math.lcm(*scales)
    shared: dict[Any, int] = defaultdict(int)
    for group, price in zip(table.groups, prices, strict=True):
        for x, part in zip(group.xs, in_units(group, price, scale), strict=True):
            shared[x] += part
    return [Priced(table.groups, [shared[x] for x in sorted(shared, reverse=True)], scale)]


def least_sum(amounts: list[int], by_score: bool) -> int:
    """The least total of any rule: over all sets of features, or over all thresholds."""
    return min(accumulate(amounts, initial=0)) if by_score else sum([a for a in amounts if a < 0])


def lower_bound(instance: Instance, multipliers: Multipliers, priced: list[Priced]) -> Fraction:
    bound = instance.rejecting_all
    bound += sum(Fraction(least_sum(p.amounts, instance.table.by_score), p.scale) for p in priced)
    bound -= instance.tolerance * sum(amount for amount in multipliers.values() if amount > 0)
    return bound - (instance.rate or 0) * sum(multipliers.values())


def check_bound(instance: Instance, multipliers: Multipliers, loss: Fraction) -> list[Priced]:
    priced = priced_cells(instance, multipliers)
    if (bound := lower_bound(instance, multipliers, priced)) != loss:
        raise Rejected(
            f"the rule is not proved optimal: its loss is {shown(loss)}, and the multipliers "
            f"only rule out a loss below {shown(bound)}"
        )
    return priced


def optimal_rates(instance: Instance, priced: list[Priced]) -> list[Fraction]:
    """A group-aware fair rule is optimal just when each group minimises its priced loss."""
    rate, lows, highs = instance.rates[0], [], []
    for own in priced:
        if not (size := own.groups[0].size(rate)):
            continue
        counted = own.groups[0].combined(*COUNTED[rate])
        if instance.table.by_score:
            least = least_sum(own.amounts, by_score=True)
            totals = zip(
                accumulate(own.amounts, initial=0), accumulate(counted, initial=0), strict=True
            )
            reached = [weight for amount, weight in totals if amount == least]
        else:
            reached = [
                sum(compress(counted, map(taken, own.amounts, repeat(0))))
                for taken in (operator.lt, operator.le)
            ]
        lows.append(Fraction(reached[0], size))
        highs.append(Fraction(reached[-1], size))
    require(bool(lows), "optimal_rates is stated, though no group has that rate")
    return [max(lows), min(highs)]
