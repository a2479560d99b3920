"""The fairness notions, and which options combine with them."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

from fairexact.errors import InputError, UndefinedRateError, listed, quoted
from fairexact.model.cells import Group
from fairexact.model.numbers import Number, brief, exact, probability

Amount = TypeVar("Amount", int, Fraction)


@dataclass(frozen=True)
class Rate:
    """The share accepted among a group's negatives, its positives, or both."""

    name: str
    on_negatives: int
    on_positives: int
    population: str

    @property
    def words(self) -> str:
        return self.name.replace("_", " ")

    def left_out_words(self, groups: Sequence[str]) -> str:
        return f"the {self.words} is undefined in {listed(groups)}: left out of that constraint"

    def weight(self, negatives: Amount, positives: Amount) -> Amount:
        return self.on_negatives * negatives + self.on_positives * positives

    def denominator(self, group: Group) -> int:
        return self.weight(group.total_negatives, group.total_positives)

    def undefined_in(self, groups: Sequence[Group]) -> list[str]:
        return [group.name for group in groups if not self.denominator(group)]


SELECTION_RATE = Rate("selection_rate", 1, 1, "people")
FALSE_POSITIVE_RATE = Rate("false_positive_rate", 1, 0, "negatives")
TRUE_POSITIVE_RATE = Rate("true_positive_rate", 0, 1, "positives")

PREDICTIVE_PARITY = "predictive_parity"
# The linear rates that each notion makes equal. Precision is not linear in the rule.
NOTIONS: dict[str, tuple[Rate, ...]] = {
    "demographic_parity": (SELECTION_RATE,),
    "predictive_equality": (FALSE_POSITIVE_RATE,),
    "equal_opportunity": (TRUE_POSITIVE_RATE,),
    "equalized_odds": (FALSE_POSITIVE_RATE, TRUE_POSITIVE_RATE),
    PREDICTIVE_PARITY: (),
    "none": (),
}
_ALIASES = {
    "dp": "demographic_parity",
    "selection_rate_parity": "demographic_parity",
    "pe": "predictive_equality",
    "false_positive_rate_parity": "predictive_equality",
    "true_negative_rate_parity": "predictive_equality",
    "eo": "equal_opportunity",
    "true_positive_rate_parity": "equal_opportunity",
    "false_negative_rate_parity": "equal_opportunity",
}


def notion_named(fairness: str) -> str:
    name = str(fairness).strip().lower().replace("-", "_").replace(" ", "_")
    name = _ALIASES.get(name, name)
    if name not in NOTIONS:
        raise InputError(
            f"unknown fairness {quoted(fairness)}; use {listed([*NOTIONS, *_ALIASES])}"
        )
    return name


@dataclass(frozen=True)
class Problem:
    """What is asked for. `make_problem` builds one from a user's arguments."""

    fairness: str = "demographic_parity"
    alpha: Fraction | None = None
    tolerance: Fraction = Fraction(0)
    rate: Fraction | None = None
    deterministic: bool = False
    blind: bool = False
    skip_undefined: bool = False

    @property
    def words(self) -> str:
        return (
            "no fairness constraint" if self.fairness == "none" else self.fairness.replace("_", " ")
        )

    @property
    def rates(self) -> tuple[Rate, ...]:
        return NOTIONS[self.fairness]

    @property
    def equalised(self) -> tuple[str, ...]:
        """The names of the rates that the gap is taken over."""
        if self.fairness == PREDICTIVE_PARITY:
            return ("precision",)
        return tuple(rate.name for rate in self.rates)

    @property
    def has_common_rate(self) -> bool:
        return len(self.rates) == 1 and not self.tolerance

    @property
    def cost_threshold(self) -> Fraction:
        """The score above which accepting a cell lowers the loss."""
        return Fraction(1, 2) if self.alpha is None else self.alpha

    @property
    def error_costs(self) -> tuple[int, int]:
        """The costs of a false positive and a false negative, in units of 1 / `cost_scale`."""
        if self.alpha is None:
            return 1, 1
        return self.alpha.numerator, self.alpha.denominator - self.alpha.numerator

    @property
    def cost_scale(self) -> int:
        return 1 if self.alpha is None else self.alpha.denominator

    def cost(self, negatives: Amount, positives: Amount) -> Amount:
        """What accepting these weights adds to the cost of rejecting everyone."""
        false_positive, false_negative = self.error_costs
        return false_positive * negatives - false_negative * positives

    def loss(self, cost: Fraction | int, groups: Sequence[Group]) -> Fraction:
        """The loss of a rule whose acceptances add up to `cost`."""
        rejecting_all = self.error_costs[1] * sum(group.total_positives for group in groups)
        return Fraction(rejecting_all + cost) / (self.cost_scale * sum(g.total for g in groups))

    def constrained_rates(self, group: Group) -> list[Rate]:
        return [rate for rate in self.rates if rate.denominator(group)]

    def has_common_rate_in(self, groups: Sequence[Group]) -> bool:
        return self.has_common_rate and any(map(self.constrained_rates, groups))

    def require_defined(self, groups: Sequence[Group]) -> None:
        for rate in self.rates:
            lacking = rate.undefined_in(groups)
            cause = (
                f"the {rate.words} is undefined in {listed(lacking)}: no {rate.population} there"
            )
            if lacking and not self.skip_undefined:
                raise UndefinedRateError(
                    f"{cause}. --skip-undefined (skip_undefined=True) leaves such a group out "
                    "of this constraint"
                )
            if len(lacking) == len(groups) and self.rate is not None:
                raise UndefinedRateError(f"{cause}, so no group can have the given rate")

    def require_solvable(self) -> None:
        """Refuse the combinations that the table in docs/definitions.md does not offer."""
        if self.fairness == PREDICTIVE_PARITY:
            for option in ("tolerance", "deterministic", "blind"):
                if getattr(self, option):
                    raise InputError(f"--{option} is not offered with predictive parity")
        if self.fairness == "none" and self.tolerance:
            raise InputError("--tolerance needs a fairness notion; 'none' has no gap to bound")
        if self.blind and self.deterministic:
            raise InputError("--blind is not offered together with --deterministic")
        if self.rate is not None and not self.has_common_rate:
            raise InputError(
                "--rate is offered only for demographic parity, predictive equality and "
                "equal opportunity, at tolerance 0"
            )


def make_problem(
    fairness: str,
    *,
    alpha: Number | None = None,
    tolerance: Number = 0,
    rate: Number | None = None,
    deterministic: bool = False,
    blind: bool = False,
    skip_undefined: bool = False,
) -> Problem:
    exact_alpha = None if alpha is None else exact(alpha, "alpha")
    if exact_alpha is not None and not 0 < exact_alpha < 1:
        raise InputError(f"alpha must lie strictly between 0 and 1, not {brief(exact_alpha)}")
    return Problem(
        notion_named(fairness),
        exact_alpha,
        probability(tolerance, "tolerance"),
        None if rate is None else probability(rate, "rate"),
        bool(deterministic),
        bool(blind),
        bool(skip_undefined),
    )
