"""The problem and the cells that a document is about."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import repeat
from typing import Any

from fairexact.check.reading import fields, require, score, share, texts, typed, weights

# What each rate counts: (negatives, positives).
COUNTED = {"selection_rate": (1, 1), "false_positive_rate": (1, 0), "true_positive_rate": (0, 1)}
EQUALISED = {
    "demographic_parity": ("selection_rate",),
    "predictive_equality": ("false_positive_rate",),
    "equal_opportunity": ("true_positive_rate",),
    "equalized_odds": ("false_positive_rate", "true_positive_rate"),
    "predictive_parity": ("precision",),
    "none": (),
}


def _times(factor: int, values: list[int]) -> Iterable[int]:
    return values if factor == 1 else map(operator.mul, repeat(factor), values)


@dataclass(frozen=True)
class Group:
    name: str
    xs: list[Any]
    negatives: list[int]
    positives: list[int]

    @cached_property
    def totals(self) -> tuple[int, int]:
        return sum(self.negatives), sum(self.positives)

    def size(self, rate: str) -> int:
        """The denominator of a linear rate."""
        return sum(map(operator.mul, COUNTED[rate], self.totals))

    def combined(self, on_negatives: int, on_positives: int) -> list[int]:
        return list(
            map(
                operator.add,
                _times(on_negatives, self.negatives),
                _times(on_positives, self.positives),
            )
        )


@dataclass(frozen=True)
class Table:
    by_score: bool
    weighting: str
    pooled: bool
    digits: int | None
    groups: list[Group]

    @cached_property
    def total(self) -> int:
        return sum(sum(group.totals) for group in self.groups)


@dataclass(frozen=True)
class Instance:
    table: Table
    fairness: str
    false_positive_cost: Fraction
    false_negative_cost: Fraction
    tolerance: Fraction
    rate: Fraction | None
    deterministic: bool
    blind: bool

    @property
    def rates(self) -> tuple[str, ...]:
        return EQUALISED[self.fairness]

    @property
    def rejecting_all(self) -> Fraction:
        positives = sum(group.totals[1] for group in self.table.groups)
        return self.false_negative_cost * positives / self.table.total

    def loss(self, negatives: Fraction, positives: Fraction) -> Fraction:
        """The loss of accepting these weights."""
        change = self.false_positive_cost * negatives - self.false_negative_cost * positives
        return self.rejecting_all + change / self.table.total


def read_table(value: object) -> Table:
    kind, weighting, pooled, digits, listed = fields(
        value, "cells", "kind", "weighting", "pooled", "digits", "groups"
    )
    require(kind in ("feature", "score"), "cells.kind must be 'feature' or 'score'")
    require(weighting in ("rows", "counts", "weights", "masses"), "cells.weighting is unknown")
    groups = [_read_group(entry, kind == "score") for entry in typed(listed, list, "cells.groups")]
    require(0 < len({group.name for group in groups}) == len(groups), "groups must be distinct")
    typed(pooled, bool, "cells.pooled")
    require(kind == "score" or not (pooled or digits is not None), "features are pooled or rounded")
    if digits is not None:
        require(0 <= typed(digits, int, "cells.digits") <= 15, "cells.digits is out of range")
        on_grid = (10**digits % x.as_integer_ratio()[1] == 0 for g in groups for x in g.xs)
        require(all(on_grid), "the scores are not rounded to cells.digits")
    return Table(kind == "score", weighting, pooled, digits, groups)


def _read_group(value: object, by_score: bool) -> Group:
    name, *columns = fields(value, "a group of cells", "name", "x", "negatives", "positives")
    where = f"the cells of group {typed(name, str, 'a group name')!r}"
    xs: list[Any] = texts(columns[0], where)
    negatives, positives = weights(columns[1], where), weights(columns[2], where)
    require(len(xs) == len(negatives) == len(positives), f"{where} have columns of unequal length")
    require(all(map(operator.or_, negatives, positives)), f"{where} include one without mass")
    if by_score:
        xs = [score(x, where) for x in xs]
        require(all(map(operator.gt, xs, xs[1:])), f"{where} are not in falling order of score")
    else:
        require(len(set(xs)) == len(xs), f"{where} repeat a feature")
    return Group(name, xs, negatives, positives)


def read_instance(problem: object, cells: object) -> Instance:
    switches = ("deterministic", "blind", "skip_undefined")
    fairness, alpha, tolerance, rate, *flags = fields(
        problem, "problem", "fairness", "alpha", "tolerance", "rate", *switches
    )
    deterministic, blind, skip = (typed(flag, bool, "a switch of the problem") for flag in flags)
    require(typed(fairness, str, "problem.fairness") in EQUALISED, "problem.fairness is unknown")
    weight = None if alpha is None else share(alpha, "problem.alpha")
    instance = Instance(
        read_table(cells),
        fairness,
        Fraction(1) if weight is None else weight,
        Fraction(1) if weight is None else 1 - weight,
        share(tolerance, "problem.tolerance"),
        None if rate is None else share(rate, "problem.rate"),
        deterministic,
        blind,
    )

    parity = fairness == "predictive_parity"
    require(
        not (instance.table.pooled and (parity or deterministic or blind)), "cells must be unpooled"
    )
    require(not (blind and deterministic), "a blind rule cannot also be deterministic")
    if parity:
        relaxed = instance.tolerance or rate is not None or deterministic or blind
        require(not relaxed and weight not in (0, 1), "predictive parity takes no such options")
        return instance
    defined = [group.size(name) > 0 for name in instance.rates for group in instance.table.groups]
    require(skip or all(defined), "a constrained rate is undefined in some group")
    if rate is not None:
        single = len(instance.rates) == 1 and not instance.tolerance and any(defined)
        require(single, "problem.rate needs one defined rate at tolerance 0")
    return instance
