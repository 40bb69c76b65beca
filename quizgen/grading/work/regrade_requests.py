"""A student's request that a person look at one part again. It waits in the review queue."""

from msgspec.structs import replace

from quizgen.course.storage.records import Entry
from quizgen.grading.work.history import StudentHistory
from quizgen.model.decisions import NO_MARK, UNDO, ManualMark, RegradeRequest
from quizgen.model.errors import QuizgenError
from quizgen.model.marks import Mark, Sheet, format_points

LONGEST_REASON = 1000


def requests_of(own: StudentHistory, code: str | None) -> dict[tuple[str, str], tuple[int, str]]:
    """The number in the records and the reason of each request, by slot and part."""
    return {
        (asked.slot, asked.part): (number, asked.reason)
        for number, _, _, asked in own.decisions
        if isinstance(asked, RegradeRequest) and asked.code == code
    }


def with_requests(marks: tuple[Mark, ...], own: StudentHistory, code: str) -> tuple[Mark, ...]:
    """A part is open from its request until a person marks it, or it gets all its points."""
    requests = requests_of(own, code)

    def reopened(mark: Mark) -> Mark:
        number, reason = requests.get((mark.slot, mark.part), (0, ""))
        if not number or mark.score is None or mark.score >= mark.points:
            return mark
        if _answered(own.marks_on(code, mark.slot, mark.part), number):
            return mark
        stands = f"{format_points(mark.score)} of {format_points(mark.points)}"
        return replace(
            mark,
            score=None,
            reason="regrade_request",
            message=f"It has {stands}, and a regrade was asked for: {reason}",
            group=f"{mark.group}-{number}",
        )

    return tuple(map(reopened, marks))


def _answered(marks: list[Entry[ManualMark]], asked: int) -> bool:
    """Whether a person has marked the part since that entry, and has not undone it."""
    then = next((each.value for each in reversed(marks) if each.number < asked), None)
    if not marks or marks[-1].number < asked:
        return False
    last = marks[-1].value
    return last.reason != UNDO or last.content != (then.content if then else NO_MARK)


def may_ask(own: StudentHistory, sheet: Sheet, mark: Mark) -> bool:
    lost_points = mark.score is not None and mark.score < mark.points
    return lost_points and (mark.slot, mark.part) not in requests_of(own, sheet.code)


def regrade_request(own: StudentHistory, sheet: Sheet, label: str, reason: str) -> RegradeRequest:
    mark, reason = sheet.mark_on(sheet.code or "", label), " ".join(reason.split())
    if mark is None or not may_ask(own, sheet, mark):
        raise QuizgenError("You can ask once for each part on which you lost points.")
    if not 0 < len(reason) <= LONGEST_REASON:
        raise QuizgenError(f"Say why, in up to {LONGEST_REASON:,} characters.")
    who = sheet.student.id
    return RegradeRequest(
        student=who,
        code=sheet.code or "",
        slot=mark.slot,
        part=mark.part,
        marker=who,
        reason=reason,
    )
