"""The least loss as an exact piecewise linear function of the rate, the tolerance or alpha."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from typing import TypeAlias

from fairexact.breakpoints._chain import chains_of
from fairexact.breakpoints._route import breakpoint_solver
from fairexact.breakpoints._single_rate import RateLine
from fairexact.breakpoints._slices import losses_along
from fairexact.errors import DisagreementError, InputError, listed, quoted
from fairexact.lp.route import FairProgram
from fairexact.model.answer import Answer, Check
from fairexact.model.cells import Cells
from fairexact.model.display import html_table
from fairexact.model.distribution import Distribution, cells_in
from fairexact.model.numbers import Number, brief
from fairexact.model.outcomes import outcomes_of
from fairexact.model.problem import PREDICTIVE_PARITY, Problem, make_problem
from fairexact.tasks.certifying import certified
from fairexact.tasks.cross_checks import lp_check
from fairexact.tasks.solving import pooled_for

ARGUMENTS = ("rate", "tolerance", "alpha")
# Certificates times cells.
MOST_CERTIFIED = 2_000_000
_LP_POINTS = 3

Point: TypeAlias = tuple[Fraction, Fraction]
# A line that touches the curve: its height at 0, and its slope.
Line: TypeAlias = tuple[Fraction, Fraction]
Solver: TypeAlias = Callable[[Problem], Answer]


@dataclass(frozen=True)
class Frontier:
    problem: Problem
    over: str
    # (argument, loss), rising from 0 to 1.
    vertices: tuple[tuple[Fraction, Fraction], ...]
    checks: tuple[Check, ...]

    def _repr_html_(self) -> str:
        rows = ((brief(argument), brief(loss)) for argument, loss in self.vertices)
        return html_table(f"Frontier: {self.problem.words}", (self.over, "loss"), rows)


def frontier(
    dist: Distribution,
    fairness: str = "demographic_parity",
    *,
    over: str,
    alpha: Number | None = None,
    tolerance: Number = 0,
    rate: Number | None = None,
    blind: bool = False,
    skip_undefined: bool = False,
) -> Frontier:
    """The vertices of the least loss over 'rate', 'tolerance' or 'alpha'."""
    problem = make_problem(
        fairness,
        alpha=alpha,
        tolerance=tolerance,
        rate=rate,
        blind=blind,
        skip_undefined=skip_undefined,
    )
    return frontier_of(cells_in(dist), problem, over)


def frontier_of(raw: Cells, problem: Problem, over: str) -> Frontier:
    _require_offered(raw, problem, over)
    cells = pooled_for(raw, problem)
    solver = _blind_solver(cells) if problem.blind else breakpoint_solver(cells, problem.fairness)
    if over == "rate" and not problem.blind:
        points = losses_along(RateLine(cells, chains_of(cells), problem.rates[0]), problem)
    else:
        points = _trace(lambda at: _tangent(cells, solver, problem, over, at))
    vertices = _corners(points)
    return Frontier(
        problem, over, vertices, tuple(_check(raw, cells, solver, problem, over, vertices))
    )


def _at(problem: Problem, over: str, argument: Fraction) -> Problem:
    return replace(problem, **{over: argument})  # type: ignore[arg-type]


def _require_offered(cells: Cells, problem: Problem, over: str) -> None:
    if over not in ARGUMENTS:
        raise InputError(f"a frontier runs over {listed(ARGUMENTS)}, not {quoted(over)}")
    if problem.deterministic or problem.fairness == PREDICTIVE_PARITY:
        raise InputError("a frontier is not offered with --deterministic or predictive parity")
    if getattr(problem, over) != getattr(Problem(), over):
        raise InputError(f"--{over} cannot be fixed in a frontier over {over}")
    inside = _at(problem, over, Fraction(1, 2))
    inside.require_solvable()
    inside.require_defined(cells.groups)


def _blind_solver(cells: Cells) -> Solver:
    return lambda problem: FairProgram(cells, problem).answer()


def _tangent(cells: Cells, solver: Solver, problem: Problem, over: str, at: Fraction) -> Line:
    if over != "alpha":
        answer = solver(_at(problem, over, at))
        prices = answer.multipliers.values()
        slope = -sum((price for price in prices if over == "rate" or price > 0), Fraction(0))
        return (answer.loss or Fraction(0)) - slope * at, slope

    positives = sum(group.total_positives for group in cells.groups)
    # At the ends one kind of error is free, and a constant rule makes only that kind.
    errors = (
        (Fraction(cells.total - positives), Fraction(0))
        if at == 0
        else (Fraction(0), Fraction(positives))
    )
    if problem.rate is not None or 0 < at < 1:
        # At a fixed rate the same rule is best for every alpha.
        rule = solver(replace(problem, alpha=at if problem.rate is None else None)).rule
        assert rule is not None
        outcomes = outcomes_of(rule, cells).values()
        errors = (
            sum((outcome.false_positives for outcome in outcomes), Fraction(0)),
            sum((outcome.false_negatives for outcome in outcomes), Fraction(0)),
        )
    return errors[1] / cells.total, (errors[0] - errors[1]) / cells.total


def _trace(tangent: Callable[[Fraction], Line]) -> list[Point]:
    """Where two tangents cross, the curve has a vertex or else a new tangent."""
    left, pending = tangent(Fraction(0)), [tangent(Fraction(1))]
    points, end = [(Fraction(0), left[0])], (Fraction(1), sum(pending[0], Fraction(0)))
    while pending:
        right = pending[-1]
        if right[1] != left[1]:
            at = (right[0] - left[0]) / (left[1] - right[1])
            middle, height = tangent(at), left[0] + left[1] * at
            if middle[0] + middle[1] * at != height:
                pending.append(middle)
                continue
            points.append((at, height))
        left = pending.pop()
    return sorted({*points, end})


def _corners(points: Sequence[Point]) -> tuple[Point, ...]:
    slopes = [(b[1] - a[1]) / (b[0] - a[0]) for a, b in pairwise(points)]
    bends = (point for point, (a, b) in zip(points[1:], pairwise(slopes), strict=False) if a != b)
    return points[0], *bends, points[-1]


def _check(
    raw: Cells, cells: Cells, solver: Solver, problem: Problem, over: str, vertices: Sequence[Point]
) -> list[Check]:
    """A convex or concave curve that meets a chord at its ends and its middle is that chord."""
    middles = [((a[0] + b[0]) / 2, (a[1] + b[1]) / 2) for a, b in pairwise(vertices)]
    points = sorted([*vertices, *middles])
    chosen = _spread(points, max(3, MOST_CERTIFIED // len(cells)))
    baseline = breakpoint_solver(cells, problem.fairness) if problem.blind else None
    sampled = _spread(points[1:-1], _LP_POINTS)
    checks: dict[str, Check] = {}
    for at, loss in sorted({*chosen, *sampled}):
        there = _at(problem, over, at)
        answer = solver(there)
        solution = certified(
            cells,
            there,
            answer,
            baseline=baseline(replace(there, blind=False)) if baseline else None,
            raw=None if checks else raw,
        )
        if solution.loss != loss:
            raise DisagreementError(f"the frontier is wrong at {over} {brief(at)}")
        checks.update((check.name, check) for check in solution.checks)
        if (at, loss) in sampled and not problem.blind and ("lp" not in checks or checks["lp"].ran):
            checks["lp"] = lp_check(raw, there, answer, "auto")

    whole = len(chosen) == len(points)
    detail = (
        "checked at every vertex and between each two, which proves the whole curve"
        if whole
        else f"checked at only {len(chosen):,} of the {len(points):,} points that prove the curve"
    )
    checks["certificate"] = Check("certificate", whole, detail)
    if "lp" in checks and checks["lp"].ran:
        checks["lp"] = Check(
            "lp", True, f"CBC's LP has the same loss at {len(sampled)} of the points"
        )
    return list(checks.values())


def _spread(points: list[Point], most: int) -> list[Point]:
    if len(points) <= most:
        return points
    return [points[index * (len(points) - 1) // (most - 1)] for index in range(most)]
