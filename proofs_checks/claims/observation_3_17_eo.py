"""Under equal opportunity, the least of the losses at the boundaries is the optimum."""

from functools import partial

from proofs_checks.claim import Claim
from proofs_checks.claims.observation_3_11 import check

CLAIM = Claim("Agarwal and Deshpande, Observation 3.17, mirrored", partial(check, notion="eo"))
