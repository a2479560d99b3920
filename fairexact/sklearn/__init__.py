"""scikit-learn estimators that turn a classifier's scores into fair decisions."""

from fairexact.errors import needs_extra

with needs_extra("sklearn", "fairexact.sklearn"):
    from fairexact.sklearn._estimators import FairBayesDPP, FairThresholdClassifier

__all__ = ["FairBayesDPP", "FairThresholdClassifier"]
