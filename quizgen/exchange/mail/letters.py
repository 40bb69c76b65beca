"""Which letters are due, and sending each of them once."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from quizgen.course.folder import Course
from quizgen.course.settings import MailSettings
from quizgen.course.storage.records import DELIVERIES, Entry
from quizgen.exchange.mail import messages, server
from quizgen.exchange.mail.contents import Contents, MailContents
from quizgen.exchange.results.feedback import Held
from quizgen.grading.state import quiz_state
from quizgen.model.delivery import Delivery, Mailing
from quizgen.model.student import Student

LetterStatus = Literal["due", "sent", "sent before", "held", "refused", "doubtful"]


@dataclass(frozen=True)
class Letter:
    student: Student
    address: str
    status: LetterStatus
    """`doubtful` means that a run was cut off while the server was taking it."""
    detail: str = ""
    contents: Contents | None = None


def deliveries(course: Course, quiz_id: str) -> list[Entry[Delivery]]:
    """Each attempt to send, as it ended, oldest first."""
    entries = course.records.entries(quiz_id, DELIVERIES)
    ended = {entry.value.letter: entry for entry in entries}.values()
    # A merged copy's letters are recorded after ours, but may have gone before them.
    return sorted(ended, key=lambda entry: entry.at)


class Mailer:
    def __init__(
        self,
        mail: MailContents,
        what: Mailing,
        formats: tuple[str, ...],
        again: bool,
        in_review: bool,
    ) -> None:
        self.mail, self._what, self._formats = mail, what, formats
        self._again, self._in_review = again, in_review
        self._last: dict[str, Delivery] = {}

    def plan(self, students: Sequence[Student]) -> list[Letter]:
        state = self.mail.state
        log = (entry.value for entry in deliveries(state.course, state.quiz.id))
        self._last = {d.student: d for d in log if d.what == self._what and d.outcome != "refused"}
        pattern = state.course.settings.mail.address if state.course.settings.mail else ""
        everyone = {*state.students, *students}
        uses = Counter(messages.address_of(each, pattern).casefold() for each in everyone)
        letters = []
        for student in students:
            address = messages.address_of(student, pattern)
            if not address:
                why = "has no address; add one to the roster, or set `address` in [mail]"
            elif not messages.is_address(address):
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
        state = quiz_state(self.mail.state.course, self.mail.state.quiz)
        if state is not self.mail.state:
            self.mail = MailContents(state, self._what, self._in_review)
        letter = self._letter(planned.student, planned.address)
        student, contents = letter.student, letter.contents
        if letter.status != "due" or contents is None:
            return letter
        last = self._last.get(student.id)
        text = state.look.template("mail.txt").render(
            heading=state.heading,
            student=student,
            what=self._what,
            code=contents.code,
            link=contents.link,
            updated=last is not None and last.content != contents.content,
        )
        files = self.mail.files(student, contents, self._formats)
        message = messages.letter(settings, letter.address, text, files)
        identity = str(message["Message-ID"])

        def log(outcome: Literal["begun", "sent", "refused"], detail: str) -> None:
            delivery = Delivery(
                letter=identity,
                student=student.id,
                what=self._what,
                address=letter.address,
                code=contents.code,
                content=contents.content,
                formats=self._formats,
                outcome=outcome,
                detail=detail,
            )
            state.course.records.add(state.quiz.id, DELIVERIES, [delivery])

        try:
            office.post(message, letter.address, log)
        except server.Refused as refusal:
            return replace(letter, status="refused", detail=str(refusal))
        except server.Unconfirmed as silence:
            return replace(letter, status="doubtful", detail=f"{identity}: {silence}")
        return replace(letter, status="sent")

    def _letter(self, student: Student, address: str) -> Letter:
        last = self._last.get(student.id)
        try:
            contents = self.mail.contents(student, last.code if last else "")
        except Held as why:
            return Letter(student, address, "held", str(why))
        if last is None:
            detail = ""
        elif last.content not in (contents.content, contents.fuller):
            detail = "changed since it was sent"
        elif last.address.casefold() != address.casefold():
            detail = f"was sent to {last.address}"
        elif self._again or set(self._formats) - set(last.formats):
            detail = "again"
        elif last.outcome == "sent":
            return Letter(student, address, "sent before")
        else:
            return Letter(student, address, "doubtful", last.letter)
        return Letter(student, address, "due", detail, contents)
