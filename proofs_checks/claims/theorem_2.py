"""The least loss is convex in the selection rate, and linear between neighbouring boundaries."""

from functools import partial
from itertools import pairwise

from fairexact import breakpoints
from proofs_checks.claim import Claim
from proofs_checks.referee import Case


def check(case: Case, notion: str) -> bool:
    slopes = []
    for low, high in pairwise(breakpoints.boundaries(case.dist, notion)):
        start, middle, end = (
            case.optimum(notion, rate=rate) for rate in (low, (low + high) / 2, high)
        )
        if 2 * middle != start + end:
            return False
        slopes.append((end - start) / (high - low))
    return slopes == sorted(slopes)


CLAIM = Claim("Agarwal and Deshpande, Theorem 2", partial(check, notion="dp"))
