"""The slices, with one more point for the score-1 cells, are fair in the FPR and cost nothing."""

from functools import partial

from proofs_checks.claim import Claim
from proofs_checks.downstream import is_fair_and_free

CLAIM = Claim("Agarwal and Deshpande, Theorem 6, repaired", partial(is_fair_and_free, notion="pe"))
