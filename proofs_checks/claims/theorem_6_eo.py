"""The slices, with one more point for the score-0 cells, are fair in the TPR and cost nothing."""

from functools import partial

from proofs_checks.claim import Claim
from proofs_checks.downstream import is_fair_and_free

CLAIM = Claim("Agarwal and Deshpande, Theorem 6, mirrored", partial(is_fair_and_free, notion="eo"))
