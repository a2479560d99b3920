"""Under demographic parity, the least of the losses at the boundaries is the optimum."""

from functools import partial

from fairexact import breakpoints
from proofs_checks.claim import Claim
from proofs_checks.referee import Case


def check(case: Case, notion: str) -> bool:
    losses = breakpoints.boundary_losses(case.dist, notion, alpha=case.alpha)
    return min(loss for _, loss in losses) == case.optimum(notion)


CLAIM = Claim("Agarwal and Deshpande, Observation 3.11", partial(check, notion="dp"))
