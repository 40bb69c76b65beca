"""Draw new papers into the records, once they are known to print."""

from collections.abc import Sequence
from itertools import count

from quizgen.course.folder import Course
from quizgen.course.quizzes.plan import Plan, Seeds
from quizgen.course.quizzes.quiz import Quiz
from quizgen.model.paper import Series
from quizgen.model.paper_codes import code_from
from quizgen.model.progress import Progress
from quizgen.render.course_look import look_of
from quizgen.workflows.authoring.proofread import proofread_paper


def deal(
    course: Course,
    quiz: Quiz,
    plan: Plan,
    series: Series,
    holders: Sequence[str],
    drawing: int,
    progress: Progress,
) -> None:
    """Give each holder one more paper. Call it inside a transaction."""
    if not holders:
        return
    records, look = course.records, look_of(course, quiz)
    papers = records.papers(quiz.id)
    beside = [issue for issue in papers.issues.values() if issue.drawing == drawing]
    plan = plan.following(papers[issue.code] for issue in beside)
    attempts: dict[str, int] = {}
    for issue in papers.issues.values():
        if issue.series == series:
            attempts[issue.holder] = max(attempts.get(issue.holder, 0), issue.attempt + 1)
    dealt = sum(issue.series == series for issue in beside)
    for turn, holder in enumerate(progress(holders, "Drawing"), dealt):
        seeds = Seeds(records.secret, quiz.id, series, holder, attempts.get(holder, 0), turn)
        codes = (code_from(seeds.number("code", str(retry))) for retry in count())
        paper = plan.paper(seeds, next(code for code in codes if not records.has_code(code)))
        records.add_paper(proofread_paper(paper, plan, look), drawing)
