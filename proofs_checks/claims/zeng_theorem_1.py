"""Under Condition (*), every optimal rule for predictive parity is a group-wise threshold rule.

Here the least precision in the condition exceeds the cost threshold.
"""

from proofs_checks.claim import Claim
from proofs_checks.precisions import every_optimum_is_a_threshold_rule, least_precision_in_star
from proofs_checks.referee import Case


def check(case: Case) -> bool | None:
    least = least_precision_in_star(case)
    return (
        every_optimum_is_a_threshold_rule(case)
        if least is not None and least > case.threshold
        else None
    )


CLAIM = Claim("Zeng, Dobriban and Cheng, Theorem 1", check)
