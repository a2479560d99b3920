"""Under predictive equality, some group-wise mass-threshold rule is optimal."""

from functools import partial

from proofs_checks.claim import Claim
from proofs_checks.claims.theorem_1 import check

CLAIM = Claim("Agarwal and Deshpande, Theorem 3", partial(check, notion="pe"))
