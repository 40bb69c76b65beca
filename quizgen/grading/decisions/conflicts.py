"""Whether a mark by hand still fits: what has been recorded since its marker looked."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from quizgen.grading.marks.scores import same_score
from quizgen.grading.site_work import at_work
from quizgen.grading.state import QuizState
from quizgen.grading.work.history import StudentHistory
from quizgen.model.decisions import NO_MARK, AnyDecision, Assignment, ManualMark
from quizgen.model.errors import QuizgenError
from quizgen.model.marks import Mark, Sheet, format_points


class Conflict(QuizgenError):
    """Something else was recorded while the marker was looking."""


class Settled(Conflict):
    """The part was settled in another way, which a marker may choose to replace."""


class SeenPart(Struct, frozen=True, array_like=True):
    """One part of one student's paper, as a marker saw it. What they were not shown is None."""

    student: str
    code: str
    label: str
    since: int
    """They cannot have known of this student's entries in the records after this one."""
    answer: str | None = None
    """The `Mark.seen`. A marker who has the paper itself is shown none."""
    open: bool = False
    wording: str | None = None
    """The paper's digest, which any amendment changes."""
    key: tuple[str, float] | None = None
    """The `Mark.group` and the points, which an amendment of this part changes."""


def seen_now(state: QuizState, sheet: Sheet, code: str, label: str) -> SeenPart:
    mark, student = sheet.mark_on(code, label), sheet.student.id
    since, wording = state.history.by_student[student].last_entry, state.history.issues[code].digest
    answer, is_open = (mark.seen, mark.open) if mark else ("", False)
    return SeenPart(student, code, label, since, answer, is_open, wording)


def require_no_conflict(state: QuizState, seen: SeenPart, wanted: ManualMark) -> None:
    """Raise `Conflict` if the mark would not count, or would rest on what no longer holds."""
    sheet, history = state.sheet(state.everyone[seen.student]), state.history
    own, mark = history.by_student[seen.student], sheet.mark_on(seen.code, seen.label)
    name = sheet.student.name or sheet.student.id
    if own.excusal and history.issues[seen.code].series != "makeup":
        raise Conflict(f"{name} is excused. Undo that first, if this mark is to count.")
    handed_in = (each.submission for each in own.attempts if not each.withdrawn)
    if sheet.code != seen.code and any(w.code == seen.code and w.responses for w in handed_in):
        raise Conflict(f"{name}'s later work on {sheet.code} counts. Withdraw that first.")
    if seen.answer not in (None, mark.seen if mark else ""):
        raise Conflict(f"{name}'s answer to {seen.label} has changed since it was shown.")
    # A voided part is worth nothing, but keeps its marks in case the void is undone.
    keys = {(mark.group, mark.points), (mark.group, wanted.out_of)} if mark else set()
    if seen.wording not in (None, history.issues[seen.code].digest) or (
        seen.key and seen.key not in keys
    ):
        raise Conflict(f"part {seen.label} was amended since it was shown.")
    if mark is None:
        if sheet.marks and own.last_entry > seen.since:
            raise Settled(f"paper {sheet.code} counts for {name}, not {seen.code}.")
    elif trouble := _settled_since(own, seen, mark, wanted, f"{name}'s {seen.label}"):
        raise Settled(trouble)


def matter_of(decision: AnyDecision) -> tuple[object, ...]:
    """What it is about. A later decision on the same matter overrides it."""
    if isinstance(decision, Assignment):
        return Assignment, decision.submission
    names = "submission", "student", "code", "slot", "part", "key", "answer"
    return type(decision), *(getattr(decision, name, None) for name in names)


def says(decision: AnyDecision) -> AnyDecision:
    """The decision, whoever made it and why."""
    return replace(decision, marker="", reason="")


def require_no_rival(unseen: AnyDecision, wanted: AnyDecision) -> None:
    """For a decision other than a mark, made by someone who did not know of `unseen`."""
    if matter_of(unseen) == matter_of(wanted) and says(unseen) != says(wanted):
        raise Settled(f"{unseen.marker} has meanwhile decided this otherwise.")


def require_same_file(unseen: AnyDecision, wanted: AnyDecision) -> None:
    """One who did not know that a file was assigned must not withdraw it, nor the reverse."""
    about = {getattr(each, "submission", None) for each in (unseen, wanted)}
    if len(about) == 1 and None not in about and type(unseen) is not type(wanted):
        raise Settled(f"{unseen.marker} has meanwhile decided on this file.")


def require_sittings_go_on(working: Iterable[str], after: QuizState) -> None:
    """A sitting that ends is handed in as it is, and may release the keys. No undo mends that."""
    if cut_off := sorted({*working} - {*at_work(after)}):
        more = len(cut_off) - 1
        who = name_of(after, cut_off[0]) + (f" and {more} more are" if more else " is")
        raise Conflict(
            f"Nothing was changed: {who} working online, and would be cut off at once. "
            "Wait for the end, or first set a due time that is a few minutes away."
        )


def name_of(state: QuizState, student: str | None) -> str:
    known = state.everyone.get(student or "")
    return (known and known.name) or student or "someone"


def content_of(made: ManualMark | None) -> tuple[object, ...]:
    """What a mark says, whoever made it. One that was taken back says the same as none."""
    return made.content if made else NO_MARK


def _settled_since(
    own: StudentHistory, seen: SeenPart, mark: Mark, wanted: ManualMark, part: str
) -> str:
    made = own.marks_on(wanted.code, wanted.slot, wanted.part)
    known = next((each.value for each in reversed(made) if each.number <= seen.since), None)
    last = made[-1].value if made else None
    agrees = same_score(mark.score, wanted.score)
    now = "it is open again" if mark.open else f"it has {format_points(mark.score)}"
    if last and content_of(last) != content_of(known):
        if not agrees and content_of(last)[:2] != content_of(known)[:2]:
            return f"{last.marker} has meanwhile marked {part}, and {now}."
        if any(line not in wanted.comment for line in mark.comment.splitlines()):
            return f"{last.marker} has meanwhile given {part} the comment '{mark.comment[:40]}'."
    if agrees or mark.reason == "void":
        return ""
    if seen.open and not mark.open:
        return f"{part} was settled since it was shown, and {now}."
    came = any(each.number > seen.since and not each.withdrawn for each in own.attempts)
    if seen.answer is None and came and mark.seen and (seen.since or not mark.open):
        return f"an answer to {part} was handed in that the marker did not see, and {now}."
    return ""
