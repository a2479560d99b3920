"""No answer leaves without passing the checker."""

from collections.abc import Sequence

from fairexact.check.reading import Rejected, TooLarge
from fairexact.check.solution import check_solution
from fairexact.documents.solutions import cells_record, solution_document
from fairexact.errors import DisagreementError, LimitError
from fairexact.model.answer import Answer, Check
from fairexact.model.cells import Cells
from fairexact.model.outcomes import bayes_loss
from fairexact.model.problem import PREDICTIVE_PARITY, Problem
from fairexact.model.solution import Solution

MOST_SCORES_FOR_POOLING_CHECK = 200_000


def proof_words(problem: Problem) -> str:
    if problem.deterministic:
        return "a 0/1 optimum has no multiplier certificate, so the checker repeated the search"
    if problem.fairness == PREDICTIVE_PARITY:
        return "the checker proved the status over every common precision"
    return "the rule is fair, and its loss meets the lower bound from the multipliers"


def certified(
    cells: Cells,
    problem: Problem,
    answer: Answer,
    checks: Sequence[Check] = (),
    *,
    baseline: Answer | None = None,
    raw: Cells | None = None,
) -> Solution:
    """The answer as a solution, once it is checked. `raw` is what `cells` were pooled from."""
    record, data = [Check("certificate", True, proof_words(problem)), *checks], None
    if raw is not None and cells.pooled:
        detail = f"{len(raw):,} scores in {len(cells):,} blocks"
        if len(raw) <= MOST_SCORES_FOR_POOLING_CHECK:
            data = cells_record(raw)
            detail += "; no top part of a block has a higher precision than the block"
        else:
            detail += (
                f"; unchecked past {MOST_SCORES_FOR_POOLING_CHECK:,} scores. "
                "Verifying with the data checks it"
            )
        record.append(Check("pooling", data is not None, detail))
    solution = Solution(problem, bayes_loss(cells, problem), tuple(record), cells, answer, baseline)
    try:
        check_solution(solution_document(solution), data)
    except Rejected as error:
        raise DisagreementError(f"the checker rejects the solver's answer: {error}") from None
    except TooLarge as error:
        raise LimitError(str(error)) from None
    return solution
