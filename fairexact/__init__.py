"""The best fair classifier, computed exactly and proved."""

from importlib.metadata import version

from fairexact.errors import (
    CertificateError,
    ConjectureError,
    DisagreementError,
    FairexactError,
    InputError,
    LimitError,
    MissingExtraError,
    SolverError,
    UndefinedRateError,
)
from fairexact.model.distribution import Distribution
from fairexact.model.solution import Solution
from fairexact.representation.kernel import Representation, RepresentationAudit
from fairexact.representation.placing import encode
from fairexact.search.hunt import find_counterexample
from fairexact.search.result import SearchResult
from fairexact.tasks.applying import Decisions, apply
from fairexact.tasks.auditing import Audit, audit, audit_decisions
from fairexact.tasks.frontiers import Frontier, frontier
from fairexact.tasks.loading import example, read_table
from fairexact.tasks.representing import audit_representation, represent
from fairexact.tasks.saving import Verification, load_representation, load_solution, save, verify
from fairexact.tasks.solving import solve

__version__ = version("fairexact")

__all__ = [
    "Audit",
    "CertificateError",
    "ConjectureError",
    "Decisions",
    "DisagreementError",
    "Distribution",
    "FairexactError",
    "Frontier",
    "InputError",
    "LimitError",
    "MissingExtraError",
    "Representation",
    "RepresentationAudit",
    "SearchResult",
    "Solution",
    "SolverError",
    "UndefinedRateError",
    "Verification",
    "apply",
    "audit",
    "audit_decisions",
    "audit_representation",
    "encode",
    "example",
    "find_counterexample",
    "frontier",
    "load_representation",
    "load_solution",
    "read_table",
    "represent",
    "save",
    "solve",
    "verify",
]
