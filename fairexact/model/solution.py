"""A solved problem."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from fairexact.errors import InputError
from fairexact.model.answer import Answer, Check, Status
from fairexact.model.cell_map import Rule
from fairexact.model.cells import Cells
from fairexact.model.display import block_words, html_table
from fairexact.model.numbers import brief
from fairexact.model.outcomes import GroupOutcome, gap_of, outcomes_of
from fairexact.model.problem import Problem
from fairexact.model.sampling import population_bound


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """An optimal rule, or the proof that there is none. It is certified before you get it."""

    problem: Problem
    unconstrained_loss: Fraction
    checks: tuple[Check, ...]
    _cells: Cells
    _answer: Answer
    # The randomized group-aware optimum, beside a deterministic or a blind one.
    _baseline: Answer | None = None

    @property
    def status(self) -> Status:
        return self._answer.status

    @property
    def loss(self) -> Fraction | None:
        return self._answer.loss if self.status == "optimal" else None

    @property
    def infimum(self) -> Fraction | None:
        return self._answer.loss if self.status == "not_attained" else None

    @property
    def baseline_loss(self) -> Fraction | None:
        """For a deterministic or blind rule, the least loss without that restriction."""
        return None if self._baseline is None else self._baseline.loss

    @property
    def optimal_rates(self) -> tuple[Fraction, Fraction] | None:
        """The lowest and the highest common rate at which the loss is least."""
        return self._answer.optimal_rates

    @property
    def condition_star(self) -> bool | None:
        return self._answer.condition_star

    @property
    def threshold_rule(self) -> bool | None:
        return self._answer.threshold_rule

    @property
    def warnings(self) -> tuple[str, ...]:
        found = self._cells.source.warnings
        if self.threshold_rule is False:
            how = (
                "some group's best cells are turned away, or its worse cells let in"
                if self._cells.kind == "feature"
                else "some group's accepted scores hold a lower share than its rejected ones"
            )
            found += (
                f"this is no group-wise threshold rule on the share of positives: {how}, "
                "to bring its precision down",
            )
        return found

    @cached_property
    def rates(self) -> Mapping[str, GroupOutcome]:
        return {} if self._answer.rule is None else outcomes_of(self._answer.rule, self._cells)

    @property
    def gap(self) -> Fraction | None:
        return gap_of(self.rates.values(), self.problem.equalised) if self.rates else None

    @property
    def population_bound(self) -> Fraction | None:
        """With 95% confidence, the most that the gap can be in the sampled population."""
        gap = self.gap
        return None if gap is None else population_bound(self._cells, self.problem, gap)

    def accept(self, x: object, z: object = None) -> Fraction:
        """The probability of accepting feature or score `x` in group `z`."""
        return self._rule.at(x, z)

    @property
    def _rule(self) -> Rule:
        if self._answer.rule is None:
            raise InputError(f"this solution has no rule: its status is {self.status}")
        return self._answer.rule

    def __repr__(self) -> str:
        value = self._answer.loss
        word = "loss" if self.status == "optimal" else "infimum"
        amount = "" if value is None else f", {word} {brief(value)}"
        return f"<Solution: {self.problem.words}, {self.status}{amount}>"

    def _repr_html_(self) -> str:
        blocks = self._answer.rule.blocks if self._answer.rule else {}
        rows = (
            (group or "everyone", block_words(own, index), brief(block.value))
            for group, own in blocks.items()
            for index, block in enumerate(own)
        )
        return html_table(repr(self)[1:-1], ("group", "cells", "accept"), rows)
