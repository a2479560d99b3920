"""Across a slice the loss changes by its mass times 1 - 2 score, and the scores strictly fall.

With alpha, the factor is alpha - score.
"""

from functools import partial
from itertools import pairwise

from fairexact import breakpoints
from proofs_checks.claim import Claim
from proofs_checks.referee import Case


def check(case: Case, notion: str) -> bool:
    slices = breakpoints.slices(case.dist, notion)
    return all(a.score > b.score for a, b in pairwise(slices)) and all(
        case.optimum(notion, rate=own.high) - case.optimum(notion, rate=own.low)
        == own.mass * sum(case.costs) * (case.threshold - own.score)
        for own in slices
    )


CLAIM = Claim("Agarwal and Deshpande, Observation 3.9", partial(check, notion="dp"))
