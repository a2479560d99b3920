"""How many small instances are checked in a second."""

from collections.abc import Iterator

import fairexact as fx
from benchmarks.measure import Figure, seconds
from proofs_checks.claim import PEOPLE, cases
from proofs_checks.claims import NAMES
from proofs_checks.runner import judge


def claims() -> Iterator[Figure]:
    tried = list(cases(PEOPLE, 60, 0))
    (time,) = seconds(lambda: judge(NAMES, tried), repeats=1)
    yield Figure(f"instances a second, each against all {len(NAMES)} claims", len(tried) / time)

    def fairness_never_pays(dist: fx.Distribution) -> bool:
        solution = fx.solve(dist, method="breakpoints")
        return solution.loss is not None and solution.loss >= solution.unconstrained_loss

    results = []
    (time,) = seconds(lambda: results.append(fx.find_counterexample(fairness_never_pays)))
    yield Figure(
        "instances a second in a search, one certified solve each",
        results[0].instances_checked / time,
    )
