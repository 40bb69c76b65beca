"""Work that comes in: it is read, shown, and only then recorded."""

from functools import partial

from flask import Blueprint, abort, url_for
from flask.typing import ResponseReturnValue

from quizgen.grading.decisions.actions import actions_of
from quizgen.grading.intake.batches import Intake, record
from quizgen.grading.state import QuizState
from quizgen.web.desk import work
from quizgen.web.desk.acting import as_shown, perform, show
from quizgen.web.desk.jobs import Job, Outcome
from quizgen.web.desk.pages import named_quiz, page
from quizgen.web.desk.uploads import save, uploads
from quizgen.web.desk.waiting import begin, job_named

views = Blueprint("transfers", __name__, url_prefix="/quiz/<name>")


@views.post("")
def hand_in(name: str) -> ResponseReturnValue:
    state = named_quiz(name)
    # They are kept, since a doubt may send the marker to the file itself.
    files = [save(each, state.folder / "uploads") for each in uploads("files")]
    job = Job("Reading the files", url_for("overview.quiz", name=name), name)
    return begin(job, partial(work.read, state.quiz.path, files))


@views.get("/intake/<key>")
def judged(name: str, key: str) -> ResponseReturnValue:
    state, (outcome, intake) = named_quiz(name), _read(name, key)
    for done in actions_of(state.course.records, state.quiz.id):
        if done.value.token.startswith(key):
            return show(done)
    shown = as_shown(intake.moves)
    return page("intake", state, intake=intake, notes=outcome.notes, once=key, shown=shown)


@views.post("/intake/<key>")
def take_in(name: str, key: str) -> ResponseReturnValue:
    outcome, intake = _read(name, key)

    def take(state: QuizState) -> str:
        new = record(state, intake.batch, yes=True).new
        return f"{'Took in' if new else 'Found no new work in'} {outcome.words}."

    place = url_for("overview.quiz", name=name)
    return show(perform(named_quiz(name), take, place, ask=lambda moves: True))


def _read(name: str, key: str) -> tuple[Outcome, Intake]:
    job = job_named(key)
    if job.quiz != name or not job.outcome or not job.outcome.intake:
        abort(404, "No such files were read for this quiz.")
    return job.outcome, job.outcome.intake
