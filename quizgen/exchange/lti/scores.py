"""Which score the LMS should hold for a student."""

from typing import NamedTuple

from quizgen.course.storage.site_store import SiteStore
from quizgen.exchange.lti.store import Score
from quizgen.exchange.results.feedback import Held, sheet_to_return
from quizgen.grading.online.offers import Offer
from quizgen.grading.state import QuizState
from quizgen.grading.work.attempts import work_of


class Standing(NamedTuple):
    score: Score | None = None
    why_not: str = ""
    held: bool = False
    """Whether the LMS is left as it is for now. Otherwise, no score means an empty cell."""


def standing_of(state: QuizState, offer: Offer, site: SiteStore, who: str, now: float) -> Standing:
    """A score goes when the site would show it to the student as final."""
    if not offer.released(now):
        why = "not released yet" if offer.rule.due else "not released, as the quiz has no due time"
        return Standing(why_not=why, held=True)
    if any(each.unrecorded for each in site.of_student(state.quiz.id, who)):
        return Standing(why_not="being marked", held=True)
    student = state.everyone.get(who)
    sheet = student and state.sheet(student)
    if not student or not sheet or sheet.status == "missing":
        return Standing(why_not="no work")
    if sheet.status == "excused" or not sheet.max_score:
        return Standing(why_not="excused" if sheet.max_score else "no points to earn")
    if sheet.status == "review":
        return Standing(why_not="in review", held=True)
    try:
        sheet_to_return(state, student, in_review=False)
    except Held as held:
        return Standing(why_not=str(held), held=True)
    work = work_of(state.history.by_student[who], state.history.shared)
    last = max(filter(None, (each.submission.sent for each in work.decisive)), default=None)
    answered = last.isoformat(timespec="milliseconds") if last else ""
    return Standing(Score(sheet.score or 0.0, sheet.max_score, answered))
