"""Undoing what drew or amended papers, unless a student's work or a mark rests on it by now."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from datetime import datetime

from msgspec.structs import replace

from quizgen.course.links import open_store
from quizgen.course.storage.records import DELIVERIES, EDITIONS, Entry, Issue
from quizgen.course.storage.site_backups import SITE_FILE
from quizgen.grading.changes import marker_name
from quizgen.grading.decisions.conflicts import Conflict, content_of, name_of
from quizgen.grading.state import QuizState
from quizgen.model.actions import Action
from quizgen.model.decisions import NO_MARK, UNDO, ManualMark, Recall
from quizgen.model.edition import Edition
from quizgen.model.paper import Paper
from quizgen.model.shown import shown

_AMEND = "edit the quiz and amend the papers"


def drawn_by(state: QuizState, action: Action) -> list[str]:
    """The codes of the papers that it drew."""
    before, after = _around(state, action)
    return [code for code in after if code not in before]


def put_papers_back(state: QuizState, entry: Entry[Action], recalls: Sequence[Recall]) -> None:
    """Record the papers and the edition as they were. The caller records the recalls."""
    records, quiz, (before, after) = (
        state.course.records,
        state.quiz.id,
        _around(state, entry.value),
    )
    amended = {code: issue for code, issue in before.items() if issue != after[code]}
    going = {each.code for each in recalls if not each.undone}
    coming = [state.history.issues[each.code] for each in recalls if each.undone]
    editions = records.entries(quiz, EDITIONS)
    earlier = [each.value for each in editions if each.number <= entry.value.after]
    then = [each.value for each in editions if each.number < entry.number]
    whole_class = bool(amended) or len(then) > len(earlier)
    advice = _advice("undo that", "draw the papers anew" if coming else _AMEND)

    if (whole_class or coming) and (
        _content(then[-1]) != _content(state.edition)
        or any(state.history.issues[code].digest != after[code].digest for code in amended)
    ):
        raise Conflict(f"Not undone: the papers were amended or redrawn since. {advice}")
    holders = {(issue.series, issue.holder) for issue in coming}
    for issue in state.history.standing if whole_class or coming else ():
        if issue.after >= entry.number and (whole_class or (issue.series, issue.holder) in holders):
            whose = f" for {name_of(state, issue.student)}" if issue.student else ""
            why = f"paper {issue.code} was drawn{whose} since"
            raise Conflict(f"Not undone: {why}. {advice}")
    if going:
        _require_unused(state, entry, going)
    if amended:
        _require_nothing_rests_on(state, entry, amended)

    for issue in amended.values():
        records.reissue(issue)
    if earlier and len(then) > len(earlier):
        former = replace(
            earlier[-1], file=state.edition.file, marker=marker_name(None), reason=UNDO
        )
        records.add(quiz, EDITIONS, [former])


def _require_unused(state: QuizState, entry: Entry[Action], codes: Collection[str]) -> None:
    makeups = all(state.history.issues[code].series == "makeup" for code in codes)
    instead = "extend the make-up to a time that has passed" if makeups else _AMEND
    for _, use, mend in _uses(state, codes, entry, ever=True):
        raise Conflict(f"Not undone: {use}. {_advice(mend, instead)}")
    for mark, _ in _marks(state, codes, entry):
        if content_of(mark) != NO_MARK:
            use = f"{mark.marker} has marked {name_of(state, mark.student)}'s work on {mark.code}"
            raise Conflict(f"Not undone: {use}. {_advice('undo those marks', instead)}")


def _require_nothing_rests_on(
    state: QuizState, entry: Entry[Action], former: dict[str, Issue]
) -> None:
    """A key may go back under any answer. A question may not, and nor may what a marker saw."""

    def both(code: str) -> tuple[Paper, Paper]:
        return state.course.records.paper(former[code]), state.papers[code]

    for code, use, mend in _uses(state, former, entry, ever=False):
        old, new = both(code)
        if _questions(old) != _questions(new):
            why = f"{use}, and its questions would change"
            raise Conflict(f"Not undone: {why}. {_advice(mend, _AMEND)}")
    for mark, was in _marks(state, former, entry):
        if content_of(mark) not in (NO_MARK, content_of(was)):
            old_part, new_part = (
                [
                    (variant.question, part.prompt, part.answer, part.rubric)
                    for variant, part in paper.parts()
                    if (variant.slot, part.name) == (mark.slot, mark.part)
                ]
                for paper in both(mark.code)
            )
            if old_part != new_part:
                why = f"{mark.marker} has since marked an amended part for "
                why += name_of(state, mark.student)
                raise Conflict(f"Not undone: {why}. {_advice('undo those marks', _AMEND)}")


def _uses(
    state: QuizState, codes: Collection[str], entry: Entry[Action], *, ever: bool
) -> Iterator[tuple[str, str, str]]:
    """Each sign that a student has one of these papers: its code, the sign, and what removes it.

    What came before the action is such a sign only with `ever`, and if it names the paper.
    """
    history, records = state.history, state.course.records
    for attempt in history.attempts:
        work, since = attempt.submission, attempt.number > entry.number
        if attempt.withdrawn or not (since or (ever and work.code)):
            continue
        held = [*history.by_student[work.student].papers, *history.shared] if work.student else []
        for code in [work.code] if work.code else [issue.code for issue in held]:
            if code in codes:
                answers = "answers" if work.code else "may answer"
                use = (
                    f"{name_of(state, work.student)}'s work ({work.source}) {answers} paper {code}"
                )
                yield code, use, "undo taking that work in"
    pool = [issue.code for issue in history.shared if issue.series == "pool"]
    letters = {each.value.letter: each for each in records.entries(state.quiz.id, DELIVERIES)}
    for number, _, _, letter in letters.values():
        sent = {"paper": [letter.code], "makeup": [letter.code], "class-notebook": pool}
        if letter.outcome != "refused" and (ever or number > entry.number):
            for code in (each for each in sent.get(letter.what, ()) if each in codes):
                yield code, f"paper {code} was mailed to {name_of(state, letter.student)}", ""
    if (state.course.root / SITE_FILE).is_file():
        with closing(open_store(state.course)) as store:
            sittings = store.of_quiz(state.quiz.id)
        at = datetime.fromisoformat(entry.at).timestamp()
        for each in sittings:
            if each.code in codes and (ever or each.unrecorded or each.changed >= at):
                use = f"{name_of(state, each.student)} has opened paper {each.code} on the site"
                yield each.code, use, ""


def _marks(
    state: QuizState, codes: Collection[str], entry: Entry[Action]
) -> Iterator[tuple[ManualMark, ManualMark | None]]:
    """The last mark by hand of each part of these papers: now, and at the time of the action."""
    for own in list(state.history.by_student.values()):
        marks = [(e.number, m := e.value, (m.code, m.slot, m.part)) for e in own.marks]
        then = {place: mark for number, mark, place in marks if number < entry.number}
        for place, mark in {place: mark for _, mark, place in marks}.items():
            if mark.code in codes:
                yield mark, then.get(place)


def _around(state: QuizState, action: Action) -> tuple[dict[str, Issue], dict[str, Issue]]:
    before, after = (state.course.records.papers(state.quiz.id, n).issues for n in action.papers)
    return dict(before), dict(after)


def _questions(paper: Paper) -> object:
    return [
        (each.question, each.figure, each.data, each.tables, p.label, p.prompt, p.options)
        for each, p in shown(paper).parts()
    ]


def _content(edition: Edition) -> Edition:
    return replace(edition, file="", marker="", reason="")


def _advice(mend: str, instead: str) -> str:
    return f"First {mend}, or else {instead}." if mend else f"Instead, {instead}."
