"""One student's files and history in words: which file counts, and who decided what."""

from collections.abc import Iterator
from itertools import pairwise

from quizgen.course.storage.records import DECISIONS, EDITIONS, REGRADINGS, RULES
from quizgen.grading.state import QuizState
from quizgen.grading.work.attempts import work_of
from quizgen.grading.work.late_rules import described
from quizgen.model import decisions as kinds
from quizgen.model.marks import format_points
from quizgen.model.submission import Attempt


def share_of(state: QuizState, attempt: Attempt) -> str:
    """What this file does for its student's score."""
    student = attempt.submission.student
    if attempt.withdrawn or not student:
        return "Withdrawn" if attempt.withdrawn else "Does not count"
    work = work_of(state.history.by_student[student], state.history.shared)
    if attempt not in work.attempts:
        return "Does not count"
    given = [each for each in attempt.submission.responses if not each.blank]
    kept = [
        each.label
        for each in given
        if (used := work.responses[each.label]).text.split() == each.text.split()
        and used.image == each.image
    ]
    if len(kept) == len(given):
        return "Counts"
    return f"Counts for {', '.join(kept)}" if kept else "Replaced by later work"


def events_of(state: QuizState, student: str) -> list[tuple[str, str, str]]:
    """When, who and what, the latest first. Decisions about the whole class are among them."""
    own = state.history.by_student[student]
    codes = {entry.value.code for entry in own.marks} | {state.sheet(state.everyone[student]).code}
    labels = {
        (variant.slot, part.name): part.label
        for code in sorted(filter(None, codes))
        for variant, part in state.papers[code].parts()
    }
    files = {each.id: each.submission.source for each in state.history.attempts}
    theirs = {entry.number for entry in own.decisions}
    events = [
        (a.number, a.at, "", f"Work came in from {a.submission.source}.") for a in own.attempts
    ]
    for number, at, _, made in state.course.records.entries(state.quiz.id, DECISIONS):
        if number in theirs or isinstance(made, kinds.Void | kinds.Acceptance):
            part = labels.get((getattr(made, "slot", ""), getattr(made, "part", "")), "a part")
            words = _words(state, made, part, files.get(getattr(made, "submission", ""), ""))
            taken_back = "Taken back: " if getattr(made, "undone", False) else ""
            why = f" ({made.reason})" if made.reason else ""
            events.append((number, at, made.marker, f"{taken_back}{words}{why}"))
    for issue in state.history.issues.values():
        if issue.series == "makeup" and issue.holder == student:
            drawn, _ = state.course.records.states_of(state.quiz.id, issue.code)[0]
            events.append((issue.after, drawn, "", f"Drew the make-up paper {issue.code}."))
    events += _of_the_papers(state)
    return [event[1:] for event in sorted(events, reverse=True)]


def _of_the_papers(state: QuizState) -> Iterator[tuple[int, str, str, str]]:
    """What moves marks without being a decision about a part or a student."""
    records, quiz = state.course.records, state.quiz.id
    for (*_, old), (number, at, _, new) in pairwise(records.entries(quiz, EDITIONS)):
        if new.reason == kinds.UNDO:
            yield number, at, new.marker, "Put the papers back as they were."
        elif new.drawing != old.drawing:
            yield number, at, new.marker, "Drew new papers for the class."
        elif new.sources != old.sources:
            yield number, at, new.marker, "Amended the papers."
    for number, at, _, made in records.entries(quiz, REGRADINGS):
        afresh = made.back_to is None
        yield number, at, made.marker, "Regraded." if afresh else "Put the verdicts back."
    for number, at, _, rules in records.entries(quiz, RULES)[1:]:
        yield number, at, rules.marker, f"Changed the rules: {described(rules)}."


def mark_in_words(made: kinds.ManualMark) -> str:
    if made.score is not None:
        return f"{format_points(made.score)} of {format_points(made.out_of)}".removesuffix(" of ")
    return "left to the checker" if made.retyped is None else f"read as {made.retyped}"


def _words(state: QuizState, made: kinds.AnyDecision, part: str, file: str) -> str:
    match made:
        case kinds.ManualMark():
            note = f", with the note “{made.comment}”" if made.comment else ""
            return f"Marked {part}: {mark_in_words(made)}{note}."
        case kinds.Assignment():
            return f"Assigned {file} to them, on paper {made.code}."
        case kinds.Withdrawal():
            return f"Withdrew {file}."
        case kinds.HandInTime(sent=None, unread=""):
            return f"Counted {file} as on time."
        case kinds.HandInTime():
            return f"Took the time of {file} from the LMS."
        case kinds.Void():
            return f"Voided {part} for the class."
        case kinds.Acceptance():
            answer = made.answer if isinstance(made.answer, str) else ", ".join(made.answer)
            return f"Accepted {answer} for {part}, on the papers that it fits."
        case kinds.Excusal():
            return "Excused them."
        case kinds.Extension():
            written = state.stated_rules.late.written
            came = f" Their work came at {written(made.handed_in)}." if made.handed_in else ""
            return f"Due at {written(made.due)}.{came}" if made.due else "Waived lateness."
        case kinds.Recall():
            return f"Removed paper {made.code} from use."
        case kinds.RegradeRequest():
            return f"Asked for a regrade of {part}."
