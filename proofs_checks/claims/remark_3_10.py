"""If no slice's score equals the cost threshold, only one selection rate is optimal."""

from functools import partial

from fairexact import breakpoints
from proofs_checks.claim import Claim
from proofs_checks.referee import Case


def check(case: Case, notion: str) -> bool | None:
    if any(own.score == case.threshold for own in breakpoints.slices(case.dist, notion)):
        return None
    rates = case.program(notion).answer_with_rates().optimal_rates
    return rates is not None and rates[0] == rates[1]


CLAIM = Claim("Agarwal and Deshpande, Remark 3.10", partial(check, notion="dp"))
