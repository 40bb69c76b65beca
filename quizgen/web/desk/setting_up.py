"""Start a course, change its settings, and upload its roster."""

from pathlib import Path
from zoneinfo import available_timezones

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from quizgen.course import setting_up
from quizgen.course.folder import SETTINGS_FILE
from quizgen.course.zones import computer_zone
from quizgen.model.errors import QuizgenError
from quizgen.web.desk.acting import edit
from quizgen.web.desk.jobs import warnings
from quizgen.web.desk.pages import open_course, page
from quizgen.web.desk.uploads import folder_of, save, saved, uploads
from quizgen.workflows.authoring.new_course import start_course

views = Blueprint("setting_up", __name__)


@views.get("/settings")
def settings() -> str:
    return _settings_page()


@views.post("/settings")
def change() -> ResponseReturnValue:
    opened, shown = open_course(), _boxes()
    typed = {name: request.form.get(name, shown[name]).strip() for name in shown}
    try:
        if not opened.is_course:
            start_course(opened.course.root, {name: typed[name] for name in _FIRST})
            return redirect(url_for(".roster"), 303)
        values: dict[str, object] = {
            name: int(value) if name == "mail.port" and value.isdecimal() else value or None
            for name, value in typed.items()
            if value != request.form.get(f"{name}_was", shown[name])
        }
        if not any(value for name, value in typed.items() if name.startswith("mail.")):
            values |= {"mail": None} if any(name.startswith("mail.") for name in values) else {}

        def write() -> str:
            setting_up.change_settings(opened.course, values)
            changed = dict.fromkeys(_CALLED[name.partition(".")[0]] for name in values)
            return f"The settings are saved, with a change to {' and '.join(changed)}."

        return edit([opened.course.root / SETTINGS_FILE], write, url_for(".settings"))
    except QuizgenError as error:
        return _settings_page(str(error)), 400


@views.get("/roster")
def roster() -> str:
    return _roster_page()


@views.post("/roster")
def upload() -> ResponseReturnValue:
    file = save(uploads("files")[0], _store())
    return redirect(url_for(".compare", folder=folder_of(file)), 303)


@views.get("/roster/<folder>")
def compare(folder: str) -> ResponseReturnValue:
    try:
        with warnings() as notes:
            change = setting_up.roster_change(open_course().course, saved(folder, _store()))
    except QuizgenError as error:
        return _roster_page(str(error)), 400
    return page("roster_change", change=change, notes=notes)


@views.post("/roster/<folder>")
def replace(folder: str) -> ResponseReturnValue:
    course, file = open_course().course, saved(folder, _store())
    change = setting_up.roster_change(course, file)
    if [each.id for each in change.dropped] != request.form.getlist("dropped"):
        return redirect(request.path, 303)

    def write() -> str:
        setting_up.replace_roster(course, file)
        counts = len(change.added), len(change.dropped), len(change.changed)
        return "The roster is saved: {:,} added, {:,} dropped, {:,} changed.".format(*counts)

    names = setting_up.roster_name(course, file), SETTINGS_FILE
    return edit([course.root / name for name in names], write, url_for(".roster"))


_FIRST = "title", "timezone", "paper"
_CALLED = {
    "title": "the title",
    "timezone": "the time zone",
    "paper": "the paper size",
    "site": "the site's address",
    "mail": "the mail server",
}


def _boxes() -> dict[str, str]:
    settings = open_course().course.settings
    mail = settings.mail
    return {
        "title": settings.title,
        "timezone": settings.timezone or computer_zone(),
        "paper": settings.paper.value,
        "site.url": settings.site.url,
        "mail.host": mail.host if mail else "",
        "mail.port": str(mail.port) if mail else "",
        "mail.from": mail.sender if mail else "",
        "mail.user": mail.user if mail else "",
    }


def _settings_page(error: str = "") -> str:
    return page(
        "settings",
        was=_boxes(),
        typed=request.form,
        zones=sorted(available_timezones()),
        folder=open_course().course.root,
        saved=request.args.get("saved"),
        error=error,
    )


def _roster_page(error: str = "") -> str:
    course = open_course().course
    try:
        students = setting_up.class_of(course)
    except QuizgenError as unread:
        students, error = [], error or str(unread)
    return page("roster", students=students, quizzes=course.quiz_files, error=error)


def _store() -> Path:
    return open_course().course.root / "build" / "rosters" / "uploads"
