from . import breakpoints as breakpoints
from .api.apply import apply
from .api.audit import audit
from .api.audit_decisions import audit_decisions
from .api.audit_representation import audit_representation
from .api.audit_result import Audit
from .api.distribution import Distribution
from .api.encode import encode
from .api.frontier import Frontier, frontier
from .api.load_representation import load_representation
from .api.load_solution import load_solution
from .api.read_table import example, read_table
from .api.represent import represent
from .api.representation import Representation
from .api.save import save
from .api.solution import Solution
from .api.solve import solve
from .api.verify import verify
from .errors import (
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
from .model.applying.decisions import Decisions
from .model.verification import Verification
from .report.progress import show_progress
from .representation.kernels import RepresentationAudit
from .workbench.extremes import find_extreme
from .workbench.family import Family
from .workbench.hunt import find_counterexample
from .workbench.hypotheses import assume
from .workbench.result import Extreme, SearchResult

__version__: str

__all__ = [
    "Audit",
    "CertificateError",
    "ConjectureError",
    "Decisions",
    "DisagreementError",
    "Distribution",
    "Extreme",
    "FairexactError",
    "Family",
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
    "assume",
    "audit",
    "audit_decisions",
    "audit_representation",
    "encode",
    "example",
    "find_counterexample",
    "find_extreme",
    "frontier",
    "load_representation",
    "load_solution",
    "read_table",
    "represent",
    "save",
    "show_progress",
    "solve",
    "verify",
]
