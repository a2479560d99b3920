"""Choose the route for a problem, and certify what it finds."""

from collections.abc import Iterator
from dataclasses import replace

from fairexact.breakpoints._chain import pooled
from fairexact.breakpoints._route import breakpoint_solver
from fairexact.deterministic import solve_deterministic
from fairexact.errors import InputError, listed, quoted
from fairexact.lp.route import FairProgram
from fairexact.model.answer import Answer, Check
from fairexact.model.cells import Cells
from fairexact.model.distribution import Distribution, cells_in
from fairexact.model.numbers import Number
from fairexact.model.problem import PREDICTIVE_PARITY, Problem, make_problem
from fairexact.model.solution import Solution
from fairexact.tasks.certifying import certified
from fairexact.tasks.cross_checks import coupling_checks, lp_check

METHODS = ("auto", "breakpoints", "lp", "both")


def solve(
    dist: Distribution,
    fairness: str = "demographic_parity",
    *,
    alpha: Number | None = None,
    tolerance: Number = 0,
    rate: Number | None = None,
    deterministic: bool = False,
    blind: bool = False,
    skip_undefined: bool = False,
    method: str = "auto",
) -> Solution:
    """The fair rule of least loss, with a certificate that has been checked."""
    problem = make_problem(
        fairness,
        alpha=alpha,
        tolerance=tolerance,
        rate=rate,
        deterministic=deterministic,
        blind=blind,
        skip_undefined=skip_undefined,
    )
    return solve_problem(cells_in(dist), problem, method)


def solve_problem(cells: Cells, problem: Problem, method: str) -> Solution:
    problem.require_solvable()
    _require_method(problem, method)
    problem.require_defined(cells.groups)
    if warnings := tuple(_warnings(cells, problem)):
        source = replace(cells.source, warnings=cells.source.warnings + warnings)
        cells = replace(cells, source=source)

    if problem.deterministic:
        answer = solve_deterministic(cells, problem)
        return certified(cells, problem, answer, baseline=_unrestricted(cells, problem))
    if problem.blind or method == "lp":
        answer = FairProgram(cells, problem).answer_with_rates()
        why = "a blind rule has the LP route only" if problem.blind else "the method is lp"
        checks = [
            Check("lp", True, "CBC's LP, finished exactly, gave the rule"),
            Check("breakpoints", False, f"skipped, as {why}"),
        ]
        baseline = _unrestricted(cells, problem) if problem.blind else None
        return certified(cells, problem, answer, checks, baseline=baseline)

    blocks = pooled_for(cells, problem)
    answer = breakpoint_solver(blocks, problem.fairness)(problem)
    checks = [lp_check(cells, problem, answer, method)]
    if method != "breakpoints":
        checks += coupling_checks(blocks, problem, answer)
    return certified(blocks, problem, answer, checks, raw=cells)


def pooled_for(cells: Cells, problem: Problem) -> Cells:
    """The fewest cells that have the same optimum."""
    needs_raw = problem.fairness == PREDICTIVE_PARITY or problem.blind or problem.deterministic
    return cells if needs_raw or cells.kind == "feature" else pooled(cells)


def optimum_for(cells: Cells, problem: Problem) -> Solution:
    """A certified optimum to compare something with, by the quickest route."""
    return solve_problem(
        cells, problem, "auto" if problem.blind or problem.deterministic else "breakpoints"
    )


def _unrestricted(cells: Cells, problem: Problem) -> Answer:
    free = replace(problem, deterministic=False, blind=False)
    return breakpoint_solver(cells, problem.fairness)(free)


def _require_method(problem: Problem, method: str) -> None:
    if method not in METHODS:
        raise InputError(f"unknown method {quoted(method)}; use {listed(METHODS)}")
    for applies, what, offered in (
        (problem.deterministic, "--deterministic has a search of its own", ["auto"]),
        (problem.blind, "--blind has the LP route only", ["auto", "lp"]),
        (
            problem.fairness == PREDICTIVE_PARITY,
            "predictive parity is no single LP",
            ["auto", "breakpoints", "both"],
        ),
    ):
        if applies and method not in offered:
            raise InputError(f"--method {method} is not offered: {what}. Use {listed(offered)}")


def _warnings(cells: Cells, problem: Problem) -> Iterator[str]:
    if cells.kind == "feature" and cells.people is not None:
        thin = sum(int((group.negatives + group.positives <= 2).sum()) for group in cells.groups)
        if 2 * thin > len(cells):
            yield (
                f"{thin:,} of {len(cells):,} cells hold one or two rows, so the optimum only "
                "memorises this sample; use coarser features, or a score"
            )
    for rate in problem.rates:
        if lacking := rate.undefined_in(cells.groups):
            yield rate.left_out_words(lacking)
