"""See what the checker makes of answers, without recording anything."""

from collections.abc import Mapping

from msgspec.structs import replace

from quizgen.grading.marks.recorded_verdicts import Verdicts
from quizgen.grading.marks.verdicts import mark_paper
from quizgen.grading.state import QuizState
from quizgen.grading.work.attempts import work_of
from quizgen.grading.work.history import ClassDecisions
from quizgen.model.marks import Mark
from quizgen.model.paper import Paper
from quizgen.model.part_names import find_part
from quizgen.model.student import Student
from quizgen.model.submission import Response


def try_answers(paper: Paper, answers: Mapping[str, str]) -> list[Mark]:
    """The marks that a student would get for these answers, by label."""
    return list(
        mark_paper("", paper, _responses(answers), {}, ClassDecisions(), Verdicts(), by_pen=False)
    )


def try_part(
    paper: Paper, label: str, answers: Mapping[str, str], class_decisions: ClassDecisions
) -> Mark:
    """The mark for one of these answers, which may follow through from the others."""
    exercise = replace(paper, variants=(find_part([paper], label)[0][0],))
    responses = _responses(answers)
    marks = mark_paper("", exercise, responses, {}, class_decisions, Verdicts(), by_pen=False)
    return next(mark for mark in marks if mark.label == label)


def try_retyping(state: QuizState, student: Student, label: str, text: str) -> Mark:
    """The mark that this text would get in place of the student's, after their earlier answers."""
    paper = state.paper_of(student)
    ((variant, part),) = find_part([paper], label)
    work = work_of(state.history.by_student[student.id], state.history.shared)
    retyped = {m.label: m.retyped for m in state.sheet(student).marks if m.retyped is not None}
    responses = {**work.responses, **_responses(retyped | {part.label: text})}
    exercise = replace(paper, variants=(variant,))
    marks = mark_paper(
        student.id,
        exercise,
        responses,
        {},
        state.history.class_decisions,
        Verdicts(state.course.records, state.quiz.id),
        by_pen=False,
    )
    return next(mark for mark in marks if mark.label == part.label)


def _responses(answers: Mapping[str, str]) -> dict[str, Response]:
    return {label: Response(label, text) for label, text in answers.items()}
