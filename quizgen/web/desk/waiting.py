"""The page that shows how far long work has come, and then what came of it."""

import hashlib

from flask import Blueprint, abort, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue

from quizgen.grading.decisions.actions import changed_since
from quizgen.web.desk.acting import form_token, telling
from quizgen.web.desk.jobs import Job, Work
from quizgen.web.desk.pages import open_course, page, quiz_file

views = Blueprint("waiting", __name__, url_prefix="/work")


def begin(job: Job, work: Work) -> ResponseReturnValue:
    """A form that is sent again leads to the work that it began the first time."""
    sent = form_token() + request.form.get("password", "")
    key, opened = hashlib.sha256(sent.encode()).hexdigest()[:16], open_course()
    if key not in opened.jobs:
        job.after = opened.course.records.last_entry()
        opened.make_room()
        job.start(opened.course.root, work)
        opened.jobs[key] = job
    return redirect(url_for("waiting.show", key=key), 303)


def job_named(key: str) -> Job:
    gone = "The desk has been closed since that was begun. Begin it again from the quiz's page."
    return open_course().jobs.get(key) or abort(404, gone)


@views.get("/<key>")
def show(key: str) -> ResponseReturnValue:
    job = job_named(key)
    outcome = job.outcome
    job.seen = bool(outcome)
    if outcome and outcome.intake:
        return redirect(url_for("transfers.judged", name=job.quiz, key=key))
    onward = telling(outcome.action, job.place) if outcome and outcome.action else job.place
    if outcome and outcome.brief:
        return redirect(onward)
    outdated = bool(outcome and outcome.file) and _is_outdated(job)
    return page("job", job=job, outcome_of_job=outcome, key=key, onward=onward, outdated=outdated)


@views.get("/<key>/progress")
def progress(key: str) -> dict[str, object]:
    job = job_named(key)
    return {**job.step._asdict(), "over": bool(job.outcome)}


@views.get("/<key>/file")
def file(key: str) -> ResponseReturnValue:
    job = job_named(key)
    if _is_outdated(job):
        return redirect(url_for(".show", key=key))
    return send_file((job.outcome and job.outcome.file) or abort(404), as_attachment=True)


def _is_outdated(job: Job) -> bool:
    course = open_course().course
    return changed_since(course.records, [course.quiz(quiz_file(job.quiz)).id], job.after)
