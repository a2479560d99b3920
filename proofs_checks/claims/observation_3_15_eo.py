"""Along the TPR, the slope is a positive multiple of 1 - 2 score, and the scores strictly fall."""

from functools import partial

from proofs_checks.claim import Claim
from proofs_checks.claims.observation_3_9 import check

CLAIM = Claim("Agarwal and Deshpande, Observation 3.15, mirrored", partial(check, notion="eo"))
