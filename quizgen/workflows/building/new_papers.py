"""Draw new papers into the records, once they are known to print."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from quizgen.checker.memory import forget
from quizgen.course.folder import Course
from quizgen.course.quizzes.plan import Plan, Seeds
from quizgen.course.quizzes.quiz import Quiz
from quizgen.grading.keys_in_use import MOST_TRIES, InUse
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
    everyones = InUse(quiz.name, papers.values() if series == "makeup" else ())
    for turn, holder in enumerate(progress(holders, "Drawing"), dealt):
        seeds = Seeds(records.secret, quiz.id, series, holder, attempts.get(holder, 0), turn)
        if series == "makeup":
            own = (
                papers[issue.code] for issue in papers.issues.values() if issue.student == holder
            )
            seeds = _freshest(plan, seeds, InUse(quiz.name, own), everyones)
        codes = (code_from(seeds.number("code", str(retry))) for retry in count())
        paper = plan.paper(seeds, next(code for code in codes if not records.has_code(code)))
        records.add_paper(proofread_paper(paper, plan, look), drawing)
    forget()  # Typesetting comes next, and needs the memory.


def _freshest(plan: Plan, seeds: Seeds, *seen: InUse) -> Seeds:
    """Solutions may be out, so a make-up repeats as few of these papers' draws as it can."""
    bare = replace(plan, slots=tuple(replace(slot, choices=False) for slot in plan.slots))
    tried = {}
    for attempt in range(seeds.attempt, seeds.attempt + MOST_TRIES):
        variants = bare.paper(each := replace(seeds, attempt=attempt), "").variants
        varying = [variant for variant in variants if variant.parameters]
        tried[each] = [sum(map(papers.holds, varying)) for papers in seen]
        if not any(tried[each]):
            break
    return min(tried, key=tried.__getitem__)
