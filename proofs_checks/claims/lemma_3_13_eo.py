"""Among the rules with one common TPR, the group-wise mass-threshold rule has the least loss."""

from functools import partial

from proofs_checks.claim import Claim
from proofs_checks.claims.lemma_3_7 import check

CLAIM = Claim("Agarwal and Deshpande, Lemma 3.13, mirrored", partial(check, notion="eo"))
