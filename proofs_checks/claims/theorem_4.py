"""The least loss is convex in the common FPR, and linear between neighbouring boundaries."""

from functools import partial

from proofs_checks.claim import Claim
from proofs_checks.claims.theorem_2 import check

CLAIM = Claim("Agarwal and Deshpande, Theorem 4", partial(check, notion="pe"))
