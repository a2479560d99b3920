"""Under demographic parity, some mass-threshold rule is optimal among all randomized rules."""

from functools import partial

from fairexact import breakpoints
from proofs_checks.claim import Claim
from proofs_checks.referee import Case


def check(case: Case, notion: str) -> bool:
    found = case.program(notion).answer().rule
    assert found is not None
    ((rate,),) = case.rates({cell: found.at(*cell) for cell in case.cells}, notion)
    rule = breakpoints.mass_threshold(case.dist, rate, notion)
    return not case.gap(rule, notion) and case.loss(rule) == case.optimum(notion)


CLAIM = Claim("Agarwal and Deshpande, Theorem 1", partial(check, notion="dp"))
