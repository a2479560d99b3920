"""Runs in the peers' environment. Prints each tool's best time to fit, and its expected loss."""

import json
import sys
from typing import Any, Self

import numpy as np
from error_parity import RelaxedThresholdOptimizer
from fairlearn.postprocessing import ThresholdOptimizer
from measure import seconds
from sklearn.base import BaseEstimator


class Identity(BaseEstimator):
    def fit(self, *_: object) -> Self:
        self.fitted_ = True
        return self

    def predict(self, table: Any) -> Any:
        return table[:, 0]


def main(path: str, notion: str) -> None:
    scores, labels, groups = np.load(path).values()
    table = scores[:, None]
    relaxed = RelaxedThresholdOptimizer(predictor=lambda x: x, constraint=notion, tolerance=0.0)
    (relaxed_time,) = seconds(lambda: relaxed.fit(scores, labels, group=groups))
    grid = ThresholdOptimizer(
        estimator=Identity().fit(), constraints=notion, prefit=True, predict_method="predict"
    )
    (grid_time,) = seconds(lambda: grid.fit(table, labels, sensitive_features=groups), repeats=1)
    accept = grid._pmf_predict(table, sensitive_features=groups)[:, 1]
    grid_loss = np.abs(accept - labels).mean()
    print(
        json.dumps(
            {"error-parity": (relaxed_time, relaxed.cost()), "fairlearn": (grid_time, grid_loss)}
        )
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
