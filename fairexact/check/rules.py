"""A stated rule: is it a rule of the allowed kind, what does it accept, and is it fair?"""

import operator
from dataclasses import dataclass
from fractions import Fraction
from itertools import repeat
from typing import Any

from fairexact.check.instance import COUNTED, Group, Instance
from fairexact.check.reading import (
    Rejected,
    fields,
    require,
    require_equal,
    score,
    share,
    shown,
    texts,
    typed,
)


@dataclass(frozen=True)
class Accepted:
    group: Group
    negatives: Fraction
    positives: Fraction

    def rate(self, name: str) -> Fraction | None:
        if name == "precision":
            mass = self.negatives + self.positives
            return self.positives / mass if mass else None
        on_negatives, on_positives = COUNTED[name]
        size = self.group.size(name)
        return (
            (on_negatives * self.negatives + on_positives * self.positives) / size if size else None
        )


def check_fair_rule(instance: Instance, rule: object, loss: object) -> list[Accepted]:
    """Check that the rule is allowed, is fair, and has the stated loss."""
    accepted = _accepted(instance, rule)
    if instance.fairness == "predictive_parity":
        for own in accepted:
            require(own.rate("precision") is not None, f"group {own.group.name!r} accepts nobody")
    if (gap := gap_of(instance, accepted)) > instance.tolerance:
        raise Rejected(
            f"the rule is not fair: its gap is {shown(gap)}, "
            f"above the tolerance {shown(instance.tolerance)}"
        )
    if instance.rate is not None:
        rates = {own.rate(instance.rates[0]) for own in accepted} - {None}
        require(rates == {instance.rate}, f"the rule does not have the rate {shown(instance.rate)}")
    negatives = sum((own.negatives for own in accepted), Fraction(0))
    positives = sum((own.positives for own in accepted), Fraction(0))
    require_equal(loss, instance.loss(negatives, positives), "the rule's loss")
    return accepted


def gap_of(instance: Instance, accepted: list[Accepted]) -> Fraction:
    gap = Fraction(0)
    for name in instance.rates:
        if rates := [rate for own in accepted if (rate := own.rate(name)) is not None]:
            gap = max(gap, max(rates) - min(rates))
    return gap


def _accepted(instance: Instance, rule: object) -> list[Accepted]:
    scopes: dict[str | None, list[Group]] = {}
    for group in instance.table.groups:
        scopes.setdefault(None if instance.blind else group.name, []).append(group)
    stated: dict[str | None, Any] = {}
    for entry in typed(rule, list, "the rule"):
        name, blocks = fields(entry, "an entry of the rule", "group", "blocks")
        require((name is None) == instance.blind, "a rule names its groups unless it is blind")
        key = None if name is None else typed(name, str, "a group of the rule")
        require(key not in stated, f"the rule repeats group {key!r}")
        stated[key] = typed(blocks, list, "the rule's blocks")
    require(scopes.keys() <= stated.keys(), "the rule leaves out a group")

    accepted = []
    for key, blocks in stated.items():
        where = "the rule" if key is None else f"the rule for group {key!r}"
        member = "at_least" if instance.table.by_score else "features"
        pairs = [fields(block, f"a block of {where}", "accept", member) for block in blocks]
        chances = [share(chance, f"a probability in {where}") for chance, _ in pairs]
        require(not instance.deterministic or set(chances) <= {0, 1}, f"{where} is randomized")
        groups = scopes.get(key, [])
        locate = _cuts if instance.table.by_score else _features
        places = locate([cells for _, cells in pairs], chances, groups, where)
        for group, own in zip(groups, places, strict=True):
            totals = [_expected(side, own, chances) for side in (group.negatives, group.positives)]
            accepted.append(Accepted(group, *totals))
    return accepted


def _expected(weights: list[int], places: list[int], chances: list[Fraction]) -> Fraction:
    by_block = [0] * len(chances)
    for place, weight in zip(places, weights, strict=True):
        by_block[place] += weight
    return sum(map(operator.mul, chances, by_block), Fraction(0))


def _features(
    blocks: list[Any], chances: list[Fraction], groups: list[Group], where: str
) -> list[list[int]]:
    """Each cell's block."""
    place: dict[str, int] = {}
    for index, block in enumerate(blocks):
        place.update(zip(texts(block, where), repeat(index)))
    require(len(place) == sum(map(len, blocks)), f"{where} repeats a feature")
    try:
        places = [list(map(place.__getitem__, group.xs)) for group in groups]
    except KeyError:
        raise Rejected(f"{where} leaves out a cell") from None
    # A group's features are distinct, so if it has as many as the rule, none is left over.
    if len(place) not in map(len, places):
        empty = set(place).difference(*(group.xs for group in groups))
        require(not any(chances[place[x]] for x in empty), f"{where} accepts an empty cell")
    return places


def _cuts(
    blocks: list[Any], chances: list[Fraction], groups: list[Group], where: str
) -> list[list[int]]:
    require(bool(groups), f"{where} has no cells")
    require(bool(blocks) and blocks[-1] is None, f"{where} must end in a block without a floor")
    floors = [score(floor, f"a cut in {where}") for floor in blocks[:-1]]
    require(all(map(operator.gt, floors, floors[1:])), f"the cuts of {where} do not fall")
    rising = all(map(operator.ge, chances, chances[1:]))
    require(rising, f"{where} accepts a lower score more often than a higher one")
    # Otherwise a cut could split a pooled cell, whose inside the document does not show.
    unmet = set(range(len(floors)))
    places = []
    for group in groups:
        own, block = [], 0
        for x in group.xs:
            while block < len(floors) and x < floors[block]:
                block += 1
            if block < len(floors) and x == floors[block]:
                unmet.discard(block)
            own.append(block)
        places.append(own)
    require(not unmet, f"a cut in {where} is not the score of a cell")
    return places
