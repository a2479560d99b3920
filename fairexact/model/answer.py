"""What a solver hands back, before anything is checked."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, TypeAlias

from fairexact.model.cell_map import Rule

Status: TypeAlias = Literal["optimal", "infeasible", "not_attained"]
# By (group, rate name). A pair that is left out has multiplier 0.
Multipliers: TypeAlias = Mapping[tuple[str, str], Fraction]


@dataclass(frozen=True)
class Piece:
    """A range of precisions, and for each group the slope of a line that bounds its mass there."""

    low: Fraction
    high: Fraction
    slopes: tuple[Fraction | None, ...]


@dataclass(frozen=True)
class Answer:
    status: Status
    # The infimum when the status is not_attained; None when it is infeasible.
    loss: Fraction | None = None
    rule: Rule | None = None
    multipliers: Multipliers = field(default_factory=dict)
    optimal_rates: tuple[Fraction, Fraction] | None = None
    # For a blind rule, the optimum at each end of `optimal_rates`.
    rate_ends: tuple["Answer", ...] = ()
    # Predictive parity only.
    pieces: tuple[Piece, ...] = ()
    condition_star: bool | None = None
    threshold_rule: bool | None = None


@dataclass(frozen=True)
class Check:
    """A check that passed, or the reason why it did not run."""

    name: str
    ran: bool
    detail: str
