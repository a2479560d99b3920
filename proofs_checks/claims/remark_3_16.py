"""If no slice's score equals the cost threshold, only one common FPR is optimal."""

from functools import partial

from proofs_checks.claim import Claim
from proofs_checks.claims.remark_3_10 import check

CLAIM = Claim("Agarwal and Deshpande, Remark 3.16", partial(check, notion="pe"))
