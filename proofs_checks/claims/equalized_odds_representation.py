"""One point for each segment of the lowest ROC curve is fair in both rates and costs nothing."""

from functools import partial

from proofs_checks.claim import Claim
from proofs_checks.downstream import is_fair_and_free

CLAIM = Claim("fairexact", partial(is_fair_and_free, notion="equalized_odds"))
