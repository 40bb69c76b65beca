"""Mail students their papers or their feedback, each once."""

import os
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from typing import Literal, get_args

from quizgen.course.folder import SETTINGS_FILE, Course, QuizName
from quizgen.course.records import Entry, Kind
from quizgen.course.settings import MailSettings
from quizgen.exchange.mail import server
from quizgen.exchange.mail.contents import Contents, Held, MailContents
from quizgen.grading.state import QuizState, quiz_state
from quizgen.model.delivery import Delivery, Mailing
from quizgen.model.errors import QuizgenError
from quizgen.model.progress import Progress, silent
from quizgen.model.student import Student

DELIVERIES: Kind[Delivery] = Kind("delivery", Delivery)
PASSWORD_VARIABLE = "QUIZGEN_SMTP_PASSWORD"
FORMATS = "pdf", "notebook"
NO_SETTINGS = f"""To send, add your mail server to {SETTINGS_FILE}:
  [mail]
  host = "smtp.example.edu"
  from = "Your Name <you@example.edu>"
  user = "you\""""

LetterStatus = Literal["due", "sent", "sent before", "held", "refused", "doubtful"]


@dataclass(frozen=True)
class Letter:
    student: Student
    address: str
    standing: LetterStatus
    """`doubtful` means that a run was cut off while the server was taking it."""
    detail: str = ""
    parcel: Contents | None = None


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
        server.check_settings(settings, f"{course.root / SETTINGS_FILE}: mail")
    state = quiz_state(course, quiz)
    _require_current(state, what, as_recorded)
    formats = {"feedback": ("pdf",), "class-notebook": ("notebook",)}.get(what, tuple(only))
    run = _Run(MailContents(state, what, in_review), what, formats, again, in_review)
    named = [students] if isinstance(students, str) else students
    wanted = list(dict.fromkeys(map(state.directory.require, named))) or run.packer.students()
    notes = tuple(_notes(state, what))
    if dry_run:
        return Mailed(tuple(run.plan(wanted)), notes)
    if settings is None:
        raise QuizgenError(NO_SETTINGS)
    with _alone(state):
        letters = run.plan(wanted)
        due = [place for place, each in enumerate(letters) if each.standing == "due"]
        secret = _password(settings, password) if due else ""
        with closing(server.PostOffice(settings, course.root, secret)) as office:
            for place in progress(due, "Sending"):
                try:
                    letters[place] = run.post(letters[place], settings, office)
                except QuizgenError as error:
                    return Mailed(tuple(letters), notes, str(error))
                time.sleep(settings.pause)
    return Mailed(tuple(letters), notes)


def mail_log(course: Course, quiz: QuizName) -> list[Entry[Delivery]]:
    """Each attempt to send, as it ended, oldest first."""
    entries = course.records.entries(course.quiz(quiz).id, DELIVERIES)
    return list({entry.value.letter: entry for entry in entries}.values())


class _Run:
    def __init__(
        self,
        packer: MailContents,
        what: Mailing,
        formats: tuple[str, ...],
        again: bool,
        in_review: bool,
    ) -> None:
        self.packer, self._what, self._formats = packer, what, formats
        self._again, self._in_review = again, in_review
        self._last: dict[str, Delivery] = {}

    def plan(self, students: Sequence[Student]) -> list[Letter]:
        state = self.packer.state
        log = (entry.value for entry in mail_log(state.course, state.quiz.path))
        self._last = {d.student: d for d in log if d.what == self._what and d.outcome != "refused"}
        pattern = state.course.settings.mail.address if state.course.settings.mail else ""
        everyone = {*state.students, *students}
        uses = Counter(server.address_of(each, pattern).casefold() for each in everyone)
        letters = []
        for student in students:
            address = server.address_of(student, pattern)
            if not address:
                why = "has no address; add one to the roster, or set `address` in [mail]"
            elif not server.is_address(address):
                why = "this is not one plain address"
            elif uses[address.casefold()] > 1:
                why = "another student has the same address"
            else:
                why = ""
            held = Letter(student, address, "held", why)
            letters.append(held if why else self._letter(student, address))
        return letters

    def post(self, planned: Letter, settings: MailSettings, office: server.PostOffice) -> Letter:
        # A long run must not send marks that were corrected, or reopened, since it began.
        state = quiz_state(self.packer.state.course, self.packer.state.quiz)
        if state is not self.packer.state:
            self.packer = MailContents(state, self._what, self._in_review)
        letter = self._letter(planned.student, planned.address)
        student, parcel = letter.student, letter.parcel
        if letter.standing != "due" or parcel is None:
            return letter
        last = self._last.get(student.id)
        text = state.look.template("mail.txt").render(
            heading=state.heading,
            student=student,
            what=self._what,
            code=parcel.code,
            updated=last is not None and last.content != parcel.content,
        )
        files = self.packer.files(student, parcel, self._formats)
        message = server.letter(settings, letter.address, text, files)
        identity = str(message["Message-ID"])

        def log(outcome: Literal["begun", "sent", "refused"], detail: str = "") -> None:
            delivery = Delivery(
                letter=identity,
                student=student.id,
                what=self._what,
                address=letter.address,
                code=parcel.code,
                content=parcel.content,
                formats=self._formats,
                outcome=outcome,
                detail=detail,
            )
            state.course.records.add(state.quiz.id, DELIVERIES, [delivery])

        try:
            office.post(message, letter.address, lambda: log("begun"))
        except server.Refused as refusal:
            log("refused", str(refusal))
            return replace(letter, standing="refused", detail=str(refusal))
        except server.Unconfirmed as silence:
            return replace(letter, standing="doubtful", detail=f"{identity}: {silence}")
        log("sent")
        return replace(letter, standing="sent")

    def _letter(self, student: Student, address: str) -> Letter:
        last = self._last.get(student.id)
        try:
            parcel = self.packer.parcel(student, last.code if last else "")
        except Held as why:
            return Letter(student, address, "held", str(why))
        if last is None:
            detail = ""
        elif last.content != parcel.content:
            detail = "changed since it was sent"
        elif last.address.casefold() != address.casefold():
            detail = f"was sent to {last.address}"
        elif self._again or set(self._formats) - set(last.formats):
            detail = "again"
        elif last.outcome == "sent":
            return Letter(student, address, "sent before")
        else:
            return Letter(student, address, "doubtful", last.letter)
        return Letter(student, address, "due", detail, parcel)


def _require_current(state: QuizState, what: Mailing, as_recorded: bool) -> None:
    """Mail cannot be called back, so an edit that is not in the records yet stops it."""
    if what == "class-notebook" and not state.current("pool"):
        raise QuizgenError(f"{state.quiz.path}: run `quizgen build --class-notebook` first.")
    if what == "makeup" and not state.current("makeup"):
        raise QuizgenError(f"{state.quiz.path}: draw make-up papers with `quizgen makeup` first.")
    if not as_recorded:
        from quizgen.workflows.building.build import unchanged_plan

        try:
            unchanged_plan(state.course, state.quiz, state.edition)
        except QuizgenError as error:
            raise QuizgenError(f"{error}\nOr add --as-recorded to send what was issued.") from None


def _notes(state: QuizState, what: Mailing) -> Iterator[str]:
    if what == "paper" and state.current("makeup"):
        yield "Make-up papers go only with --makeup."
    if what == "paper" and state.current("pool"):
        yield "These differ from the class notebook's papers; --class-notebook sends that instead."
    if what == "feedback":
        if missing := sum(sheet.status == "missing" for sheet in state.sheets()):
            yield f"Feedback shows the solutions, and {missing:,} of the class have not handed in."
        if state.history.unmatched:
            yield "Some work is still unmatched, and may change someone's marks."


def _password(settings: MailSettings, given: str | Callable[[], str] | None) -> str:
    if not settings.user:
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
