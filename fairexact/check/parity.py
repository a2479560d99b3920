"""Predictive parity: the status, and optimality over every common precision."""

from fractions import Fraction
from functools import cache
from itertools import accumulate

from fairexact.check.instance import Group, Instance
from fairexact.check.multipliers import least_sum
from fairexact.check.reading import fields, optional_fraction, require, share, shown, typed
from fairexact.check.rules import Accepted


def _cost_threshold(instance: Instance) -> Fraction:
    return instance.false_positive_cost / (
        instance.false_positive_cost + instance.false_negative_cost
    )


def _open_precisions(group: Group, by_score: bool) -> tuple[Fraction, Fraction]:
    """A rule's precision is a weighted mean of those of single cells, or of thresholds."""
    pairs = zip(group.positives, group.combined(1, 1), strict=True)
    if by_score:
        pairs = zip(accumulate(group.positives), accumulate(group.combined(1, 1)), strict=True)
    low = high = next(pairs)
    for positives, mass in pairs:
        if positives * low[1] < low[0] * mass:
            low = positives, mass
        elif positives * high[1] > high[0] * mass:
            high = positives, mass
    return Fraction(*low), Fraction(*high)


def status_and_range(instance: Instance) -> tuple[str, Fraction, Fraction]:
    """The true status, and the range of shared precisions that do not lose to rejecting all."""
    ranges = [_open_precisions(group, instance.table.by_score) for group in instance.table.groups]
    low, high = max(own[0] for own in ranges), min(own[1] for own in ranges)
    threshold = _cost_threshold(instance)
    status = "infeasible" if low > high else "not_attained" if high < threshold else "optimal"
    return status, max(low, threshold), high


def highest_base_rate(instance: Instance) -> Fraction:
    return max(Fraction(group.totals[1], sum(group.totals)) for group in instance.table.groups)


def condition_star(instance: Instance) -> bool:
    top, bottom = _cost_threshold(instance).as_integer_ratio()
    needed = highest_base_rate(instance)
    for group in instance.table.groups:
        gains = group.combined(-top, bottom - top)
        if instance.table.by_score:
            _, count = max((gain, i) for i, gain in enumerate(accumulate(gains, initial=0)))
            chosen = list(range(count))
        else:
            chosen = [index for index, gain in enumerate(gains) if gain >= 0]
        positives = sum(group.positives[index] for index in chosen)
        mass = positives + sum(group.negatives[index] for index in chosen)
        if not mass or positives < needed * mass:
            return False
    return True


def check_pieces(
    instance: Instance, pieces: object, accepted: list[Accepted], start: Fraction, end: Fraction
) -> None:
    """Check that no precision from `start` to `end` gains more than the rule does."""
    groups, threshold = instance.table.groups, _cost_threshold(instance)
    mass = sum(own.negatives + own.positives for own in accepted)
    precision = sum((own.positives for own in accepted), Fraction(0)) / mass
    gain = (precision - threshold) * mass

    @cache
    def intercept(index: int, slope: Fraction, sign: int) -> Fraction:
        """The greatest (sign 1) or least (sign -1) value of positives - slope * mass."""
        top, bottom = slope.as_integer_ratio()
        amounts = groups[index].combined(sign * top, sign * (top - bottom))
        return Fraction(-sign * least_sum(amounts, instance.table.by_score), bottom)

    covered = None
    for piece in typed(pieces, list, "the pieces"):
        *stated, slopes = fields(piece, "a piece", "low", "high", "slopes")
        low, high = (share(value, "an end of a piece") for value in stated)
        joins = low == (start if covered is None else covered) and low <= high
        require(joins, "the pieces do not cover the shared precisions in order")
        require(
            len(typed(slopes, list, "slopes")) == len(groups), "a piece needs one slope a group"
        )
        most = dict.fromkeys((low, high), Fraction(0))
        for index, text in enumerate(slopes):
            slope = optional_fraction(text, "a slope")
            require(slope is None or not low <= slope <= high, "a slope lies inside its piece")
            for at in most:
                if slope is None:
                    most[at] += sum(groups[index].totals)
                else:
                    most[at] += intercept(index, slope, 1 if slope < low else -1) / (at - slope)
        # The bound is convex in 1 / (p - threshold), so the ends of a piece stand for all of it.
        for at, bound in most.items():
            proved = (at - threshold) * bound <= gain and (at != precision or bound <= mass)
            require(proved, f"the rule is not proved optimal against precision {shown(at)}")
        covered = high
    require(covered == end, "the pieces do not cover the shared precisions")
