"""Build a fair representation, and test any representation against every downstream rule."""

from dataclasses import replace

from fairexact.check.downstream import check_downstream, points_of
from fairexact.errors import DisagreementError, InputError, require_type
from fairexact.model.cells import Cells
from fairexact.model.distribution import Distribution, cells_in
from fairexact.model.numbers import Number, brief
from fairexact.model.problem import PREDICTIVE_PARITY, Problem, make_problem
from fairexact.representation.construction import construct
from fairexact.representation.kernel import Representation, RepresentationAudit
from fairexact.representation.placing import placed
from fairexact.tables.sheet import Progress
from fairexact.tasks.solving import optimum_for


def represent(
    dist: Distribution,
    fairness: str = "demographic_parity",
    *,
    alpha: Number | None = None,
    skip_undefined: bool = False,
) -> Representation:
    """A map under which every downstream rule is fair, and the best one is optimal.

    The map is the same for every alpha, which only sets the loss that is checked and reported.
    """
    problem = make_problem(fairness, alpha=alpha, skip_undefined=skip_undefined)
    return represent_cells(cells_in(dist), problem)


def represent_cells(
    cells: Cells, problem: Problem, progress: Progress | None = None
) -> Representation:
    representation = construct(cells, problem)
    audit = audit_cells(cells, representation, problem, progress)
    if audit.gap or audit.cost:
        raise DisagreementError(
            f"the representation has gap {brief(audit.gap)} and cost {brief(audit.cost)}, not 0"
        )
    return replace(representation, audit=audit)


def audit_representation(
    dist: Distribution,
    representation: Representation,
    fairness: str | None = None,
    *,
    alpha: Number | None = None,
    tolerance: Number = 0,
    skip_undefined: bool = False,
) -> RepresentationAudit:
    """The worst gap and the best loss downstream. The notion defaults to the representation's."""
    require_type(representation, Representation)
    problem = make_problem(
        fairness or representation.fairness or "demographic_parity",
        alpha=alpha,
        tolerance=tolerance,
        skip_undefined=skip_undefined or representation.skip_undefined,
    )
    return audit_cells(cells_in(dist), representation, problem)


def audit_cells(
    cells: Cells, representation: Representation, problem: Problem, progress: Progress | None = None
) -> RepresentationAudit:
    if problem.fairness == PREDICTIVE_PARITY:
        raise InputError("representations are not offered with predictive parity")
    if problem.rate is not None or problem.deterministic or problem.blind:
        raise InputError("--rate, --deterministic and --blind do not apply to a representation")
    rows = placed(representation, cells)
    points = points_of(rows, representation.points, problem.fairness, problem.alpha)
    optimal_loss = optimum_for(cells, problem).loss
    assert optimal_loss is not None
    found = check_downstream(points, progress)
    return RepresentationAudit(
        problem,
        found.gap,
        tuple(found.witness),
        found.loss,
        optimal_loss,
        found.classifiers_checked,
    )
