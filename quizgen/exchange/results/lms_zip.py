"""Feedback as a zip that Moodle or Canvas hands out by the names of its files."""

import io
import zipfile
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from quizgen.exchange.gradebooks.lms import read_gradebook
from quizgen.exchange.gradebooks.lms.matching import match_rows
from quizgen.exchange.results.feedback import Held
from quizgen.files import file_stem
from quizgen.grading.intake.lms_uploads import uploads_of
from quizgen.grading.state import QuizState
from quizgen.model.errors import QuizgenError
from quizgen.model.student import Student
from quizgen.submissions.lms_names import Lms, LmsName
from quizgen.tables.cells import plain


class ZipNames:
    """Where in the zip each student's file must be. In doubt it has no place."""

    def __init__(self, state: QuizState, lms: Lms, worksheet: Path | None) -> None:
        self._state, self._lms = state, lms
        self._uploads = {
            student.id: [each for each in uploads_of(state, student.id) if each.lms == lms]
            for student in state.students
        }
        self._listed = self._numbers_in(worksheet) if worksheet else None

    def of(self, student: Student) -> str:
        """Raises `Held` for a student whom the zip cannot reach."""
        # Both LMSs cut names at underscores and look for numbers, so ours must add neither.
        name = f"{file_stem(self._state.quiz.name)}-feedback.pdf".replace("_", "-").lstrip(".~")
        who = "".join(each for each in plain(student.name) if each.isalpha())[:40] or "student"
        if self._lms == "moodle":
            return f"{who}_{self._participant(student)}_assignsubmission_file/{name}"
        upload = self._attachment(student)
        return f"{who}_{upload.number}_{upload.file}_feedback-{name.replace('-feedback.', '.')}"

    def _participant(self, student: Student) -> str:
        if self._listed is not None:
            if student.id not in self._listed:
                raise Held("matches no single row of the worksheet")
            return self._listed[student.id]
        uploads = {each.key: each for each in self._uploads[student.id]}
        if not uploads:
            raise Held("has no work from Moodle's zip; add --worksheet")
        (key, upload), *others = uploads.items()
        anonymous = key[1] == "participant" or self._numbers_by_name[key[1]] > 1
        named = self._state.directory.named(upload.name)
        own = upload.may_name(student) or (anonymous and not named)
        if others or not (own and upload.number) or self._owners[key] > 1:
            raise Held("their work came under a group's name, or another's; add --worksheet")
        return upload.number

    def _attachment(self, student: Student) -> LmsName:
        own = [
            each
            for each in self._uploads[student.id]
            if (each.number == student.lms_id if student.lms_id else each.may_name(student))
        ]
        files = [each for each in own if each.file and not each.in_quiz]
        if not files:
            raise Held("uploaded no file to the assignment under their own name")
        if len({each.number for each in own}) > 1:
            raise Held("has work from two Canvas accounts")
        return max(files, key=lambda each: int(each.file[:18]))

    @cached_property
    def _owners(self) -> Counter[tuple[str, str, str]]:
        return Counter(key for own in self._uploads.values() for key in {each.key for each in own})

    @cached_property
    def _numbers_by_name(self) -> Counter[str]:
        return Counter(name for _, name, _ in self._owners)

    def _numbers_in(self, worksheet: Path) -> dict[str, str]:
        book = read_gradebook(worksheet.read_bytes(), worksheet.name)
        if self._lms != "moodle" or not book.single:
            raise QuizgenError("--worksheet is Moodle's grading worksheet, for --zip moodle.")
        if book.header.has("Group"):
            raise QuizgenError(
                "this is a group assignment, where Moodle gives each file to a whole group. "
                "Send the feedback by mail, or through an assignment without groups.",
                worksheet,
            )
        matches = match_rows(book, self._state.students, self._uploads)
        return {m.student.id: n for m in matches if m.student for n in m.listed.participants}


def zip_bytes(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()
