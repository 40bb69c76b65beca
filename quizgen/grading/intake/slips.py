"""Signs that the wrong files are being graded. Weak work is no such sign."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from quizgen.grading.changes import Move
from quizgen.grading.state import QuizState
from quizgen.model.marks import Mark
from quizgen.model.paper import Paper
from quizgen.model.submission import Submission

_SEVERAL = 3
_ENOUGH_ANSWERS = 8
_HARDLY_ANY = 0.05
_MOST_TRIED = 8
"""So many students' answers are tried on other quizzes. The checker's time sets this."""


class _Answers(NamedTuple):
    """The marks for what one student has just handed in."""

    student: str
    typed: list[Mark]
    chosen: list[Mark]
    """Kept apart, since a letter is often right by chance."""
    coded: bool
    """Whether the work itself says which paper it answers."""

    @property
    def fitting(self) -> int:
        """Following through needs none of the paper's numbers."""
        return sum(_fits(mark) and mark.reason != "follow_through" for mark in self.typed)


def signs_of_a_slip(
    state: QuizState, new: Sequence[Submission], moves: Sequence[Move]
) -> Iterator[str]:
    """`state` has the new work in it."""
    lowered = {m.after.student.id for m in moves if (m.after.score or 0) < (m.before.score or 0)}
    first_time = {move.after.student.id for move in moves if move.before.score is None}
    again = {work.student for work in new if work.student} - first_time
    # In a large class, some who try again always do worse.
    if len(lowered) >= _SEVERAL and 2 * len(lowered) > len(again):
        yield f"It lowers the marks of {len(lowered):,} students."

    filed = [work for work in new if work.responses and not work.scan_info]
    if len(filed) > _SEVERAL and all(each.blank for work in filed for each in work.responses):
        yield "Every answer in it is blank."

    answers = list(_answers(state, new))
    typed = [mark for each in answers for mark in each.typed]
    chosen = [mark for each in answers for mark in each.chosen]
    if (
        sum(bool(each.typed) for each in answers) > _SEVERAL
        and len(typed) >= _ENOUGH_ANSWERS
        and sum(map(_fits, typed)) < _HARDLY_ANY * len(typed)
        and 2 * sum(map(_fits, chosen)) <= len(chosen)
    ):
        right = sum(mark.verdict == "correct" for mark in typed)
        yield f"Hardly anything in it is right: {right:,} of {len(typed):,} typed answers."

    poor = [each for each in answers if not each.coded and 2 * each.fitting < len(each.typed)]
    poor.sort(key=lambda each: (each.student not in lowered, each.fitting / len(each.typed)))
    yield from _other_quizzes(state, poor[:_MOST_TRIED])


def _fits(mark: Mark) -> bool:
    """A named mistake, too, shows that the student worked on this paper."""
    return mark.verdict == "correct" or bool(mark.score or mark.mistake)


def _answers(state: QuizState, new: Sequence[Submission]) -> Iterator[_Answers]:
    by_student: dict[str, list[Submission]] = {}
    for work in new:
        if work.student in state.everyone and work.student and not work.scan_info:
            by_student.setdefault(work.student, []).append(work)
    for student, works in by_student.items():
        sheet = state.sheet(state.everyone[student])
        if not (sheet.code and sheet.marks):
            continue
        given = {r.label for work in works for r in work.responses if r.text and not r.doubt}
        parts = {key.label: key for key in state.markbook.outline(sheet.code)}
        marks = [m for m in sheet.marks if m.label in given and not parts[m.label].by_hand]
        yield _Answers(
            student,
            [mark for mark in marks if not parts[mark.label].options],
            [mark for mark in marks if parts[mark.label].options],
            all(work.code and state.history.issues[work.code].student for work in works),
        )


def _other_quizzes(state: QuizState, poor: Sequence[_Answers]) -> Iterator[str]:
    records = state.course.records
    for quiz in records.quizzes() if poor else ():
        papers, right, own = records.papers(quiz), Counter[str](), quiz == state.quiz.id
        issues = [e for e in papers.issues.values() if not own or e.code in state.history.recalled]
        for each in poor:
            texts = {mark.label: mark.answer for mark in each.typed}
            for issue in issues:
                if issue.student == each.student or issue.series == "version":
                    fitting = _right(papers[issue.code], texts)
                    right[each.student] = max(right[each.student], fitting)
        better = [each.student for each in poor if _fit_better([each], right)]
        if better or _fit_better(poor, right):
            whose = ", ".join(better or (each.student for each in poor if right[each.student]))
            other = "papers that were taken back" if own else quiz
            yield f"Its answers fit the keys of {other} better, as those of {whose} show."


def _fit_better(group: Sequence[_Answers], right: Mapping[str, int]) -> bool:
    there = sum(right[each.student] for each in group)
    here = sum(each.fitting for each in group)
    return there >= here + 2 and 2 * there >= sum(len(each.typed) for each in group)


def _right(paper: Paper, texts: Mapping[str, str]) -> int:
    from quizgen.submissions.matching.fit import is_key

    parts = (part for _, part in paper.parts() if part.label in texts)
    return sum(is_key(part, texts[part.label]) for part in parts)
