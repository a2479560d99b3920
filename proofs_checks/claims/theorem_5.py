"""One point for each slice is a representation for demographic parity that is fair and free."""

from functools import partial

from proofs_checks.claim import Claim
from proofs_checks.downstream import is_fair_and_free

CLAIM = Claim("Agarwal and Deshpande, Theorem 5", partial(is_fair_and_free, notion="dp"))
