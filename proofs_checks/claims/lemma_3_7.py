"""Among the fair rules of one selection rate, the mass-threshold rule has the least loss."""

from fractions import Fraction
from functools import partial

from fairexact import breakpoints
from proofs_checks.claim import Claim
from proofs_checks.referee import Case


def check(case: Case, notion: str) -> bool:
    for rate in [*breakpoints.boundaries(case.dist, notion), Fraction(2, 7)]:
        rule = breakpoints.mass_threshold(case.dist, rate, notion)
        if case.rates(rule, notion) != [{rate}] or case.loss(rule) != case.optimum(
            notion, rate=rate
        ):
            return False
    return True


CLAIM = Claim("Agarwal and Deshpande, Lemma 3.7", partial(check, notion="dp"))
