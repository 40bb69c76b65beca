"""Mail students their papers or their feedback, each once."""

import gc
import os
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass
from typing import get_args

from quizgen.course.folder import SETTINGS_FILE, Course, QuizName
from quizgen.course.settings import MailSettings
from quizgen.course.storage.records import Entry
from quizgen.exchange.mail import messages, server
from quizgen.exchange.mail.contents import MailContents
from quizgen.exchange.mail.letters import Letter, Mailer, deliveries
from quizgen.exchange.results.feedback import Feedback
from quizgen.grading.changes import follow_rules
from quizgen.grading.site_work import take_in_site_work
from quizgen.grading.state import QuizState, quiz_state
from quizgen.model.delivery import Delivery, Mailing
from quizgen.model.errors import QuizgenError
from quizgen.model.progress import Progress, silent
from quizgen.workflows.grading.deciding import by_current_rules

PASSWORD_VARIABLE = "QUIZGEN_SMTP_PASSWORD"
FORMATS = "pdf", "notebook"
NO_SETTINGS = f"""To send, add your mail server to {SETTINGS_FILE}:
  [mail]
  host = "smtp.example.edu"
  from = "Your Name <you@example.edu>"
  user = "you\""""


@dataclass(frozen=True)
class Mailed:
    letters: tuple[Letter, ...]
    notes: tuple[str, ...] = ()
    stopped: str = ""
    """Why the run ended while letters were still due."""


def send(
    course: Course,
    quiz: QuizName,
    what: Mailing = "paper",
    *,
    students: Sequence[str] = (),
    only: Collection[str] = FORMATS,
    again: bool = False,
    in_review: bool = False,
    as_recorded: bool = False,
    password: str | Callable[[], str] | None = None,
    dry_run: bool = True,
    progress: Progress = silent,
) -> Mailed:
    """Mail what has not gone yet, or has changed since. By default, only say what would go.

    `again` also sends what went, or may have gone, before. `password` is used if the environment
    has none.
    """
    if what not in get_args(Mailing) or not only or set(only) - set(FORMATS):
        raise QuizgenError(
            f"Send one of {', '.join(get_args(Mailing))}; papers go as {' or '.join(FORMATS)}."
        )
    settings = course.settings.mail
    if settings:
        messages.check_settings(settings, f"{course.root / SETTINGS_FILE}: mail")
    take_in_site_work(course)
    state = quiz_state(course, quiz)
    _require_current(state, what, as_recorded)
    formats = {"feedback": ("pdf",), "class-notebook": ("notebook",)}.get(what, tuple(only))
    named = [students] if isinstance(students, str) else students
    with course.records.trial() if dry_run else nullcontext():
        state = follow_rules(state, trial=True) if dry_run else by_current_rules(state)
        run = Mailer(MailContents(state, what, in_review, dry_run), what, formats, again, in_review)
        wanted = list(dict.fromkeys(map(state.directory.require, named))) or run.mail.students()
        notes = tuple(_notes(state, what))
        if dry_run:
            return Mailed(tuple(run.plan(wanted)), notes)
    if settings is None:
        raise QuizgenError(NO_SETTINGS)
    with _alone(state):
        letters = run.plan(wanted)
        due = [place for place, each in enumerate(letters) if each.status == "due"]
        secret = _password(settings, password) if due else ""
        with closing(server.PostOffice(settings, course.root, secret)) as office:
            for place in progress(due, "Sending"):
                try:
                    letters[place] = run.post(letters[place], settings, office)
                except QuizgenError as error:
                    return Mailed(tuple(letters), notes, str(error))
                gc.collect(0)  # A message is a few objects in a cycle, but holds its attachments.
                time.sleep(settings.pause)
    return Mailed(tuple(letters), notes)


def mail_log(course: Course, quiz: QuizName) -> list[Entry[Delivery]]:
    """Each attempt to send, as it ended, oldest first."""
    return deliveries(course, course.quiz(quiz).id)


def _require_current(state: QuizState, what: Mailing, as_recorded: bool) -> None:
    """Mail cannot be called back, so an edit that is not in the records yet stops it."""
    if what == "class-notebook" and not state.current("pool"):
        raise QuizgenError(f"{state.quiz.path}: run `quizgen build --class-notebook` first.")
    if what == "link" and not state.quiz.file.online:
        raise QuizgenError(f"{state.quiz.path}: add an [online] section, to put it on the site.")
    if what == "makeup" and not state.current("makeup"):
        raise QuizgenError(f"{state.quiz.path}: draw make-up papers with `quizgen makeup` first.")
    if not as_recorded:
        from quizgen.workflows.building.build import unchanged_plan

        try:
            unchanged_plan(state.course, state.quiz, state.edition)
        except QuizgenError as error:
            raise QuizgenError(f"{error}\nOr add --as-recorded to send what was issued.") from None


def _notes(state: QuizState, what: Mailing) -> Iterator[str]:
    if what == "link" and not (site := state.course.settings.site).secure:
        yield f"The links lead to {site.address}, which only this computer can open. See [site]."
    if what == "paper" and state.current("makeup"):
        yield "Make-up papers go only with --makeup."
    if what == "paper" and state.current("pool"):
        yield "These differ from the class notebook's papers; --class-notebook sends that instead."
    if what == "feedback":
        yield from Feedback(state).cautions


def _password(settings: MailSettings, given: str | Callable[[], str] | None) -> str:
    if settings.token_command or not settings.user:
        return ""
    password = os.environ.get(PASSWORD_VARIABLE) or (given() if callable(given) else given)
    if not password:
        raise QuizgenError(f"{settings.user} needs a password. Set {PASSWORD_VARIABLE} to it.")
    return password


@contextmanager
def _alone(state: QuizState) -> Iterator[None]:
    """Two runs at once would each find the same letters due."""
    from filelock import FileLock, Timeout

    state.folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(state.folder / ".sending", timeout=0):
            yield
    except Timeout:
        raise QuizgenError(f"{state.quiz.name} is being sent already. Let that finish.") from None
