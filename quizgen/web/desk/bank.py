"""Browse the bank, and try its exercises as a student would."""

from flask import Blueprint, request

from quizgen.authoring.exercise import Exercise
from quizgen.grading.trial_marks import try_answers
from quizgen.model.errors import QuizgenError
from quizgen.model.paper import Paper
from quizgen.render.course_look import look_of
from quizgen.web.desk.new_quiz import named_draft, version_of
from quizgen.web.desk.pages import fragment, open_course, page
from quizgen.workflows.authoring.list_bank import exercises
from quizgen.workflows.authoring.samples import sample

views = Blueprint("bank", __name__, url_prefix="/bank")


@views.get("")
@views.get("/<path:chosen>")
def browse(chosen: str = "") -> str:
    course, words = open_course().course, request.args.get("q", "")
    draft = named_draft()
    broken: list[QuizgenError] = []
    found = exercises(course, words, on_error=broken.append)
    chosen = chosen or next((each.id for each in found), "")
    exercise = course.bank()[chosen] if chosen else None
    return page(
        "bank",
        words=words,
        found=found,
        error="\n".join(map(str, broken)),
        exercise=exercise,
        variant=exercise and _sample(exercise).variants[0],
        seed=_seed(),
        quiz=draft.name or None,
        version=version_of(draft),
        unticked=request.args.getlist("without"),
    )


@views.post("/<path:chosen>")
def verdicts(chosen: str) -> dict[str, str]:
    paper = _sample(open_course().course.bank()[chosen])
    answers = {part.label: request.form.get(part.label, "") for _, part in paper.parts()}
    return {
        mark.label: fragment("verdict", mark=mark) if mark.answer.strip() else ""
        for mark in try_answers(paper, answers)
    }


def _seed() -> int:
    return request.args.get("seed", 1, int)


def _sample(exercise: Exercise) -> Paper:
    course = open_course().course
    return sample(exercise, request.args.get("case") or None, _seed(), look_of(course))
