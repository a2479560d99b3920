"""In Example 2.8 the best fair rule loses 3/8, and the best fair 0/1 rule loses 1/2."""

from fractions import Fraction

from proofs_checks.claim import Claim
from proofs_checks.referee import Case


def check(case: Case) -> bool:
    rule = {("x1", "A"): Fraction(1, 2), ("x1", "B"): Fraction(1), ("x2", "B"): Fraction(0)}
    deterministic = min(case.loss(own) for own in case.rules() if not case.gap(own, "dp"))
    randomized = not case.gap(rule, "dp") and case.loss(rule) == case.optimum("dp") == Fraction(
        3, 8
    )
    return randomized and deterministic == Fraction(1, 2)


CLAIM = Claim(
    "Agarwal and Deshpande, Example 2.8", check, cases=[Case((((1, 3),), ((1, 1), (2, 0))))]
)
