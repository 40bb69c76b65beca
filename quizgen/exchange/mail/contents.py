"""What each student is to be mailed. It is made from the records, never picked up from build/."""

from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property

from quizgen.course.links import link_of, open_store, site_settings
from quizgen.course.storage.site_store import Person
from quizgen.exchange.results.feedback import Feedback, Held, sheet_to_return
from quizgen.files import file_stem
from quizgen.grading.page_fits import Fits
from quizgen.grading.state import QuizState
from quizgen.model.delivery import Mailing
from quizgen.model.layout import Fit
from quizgen.model.shown import ShownPaper, shown
from quizgen.model.student import Student
from quizgen.render.manifest import digest


@dataclass(frozen=True)
class Contents:
    code: str
    content: str
    """Changes when what the student would read does."""
    fuller: str = ""
    """The `content` of the same with its solutions. Whoever has that needs nothing more."""
    link: str = ""


class MailContents:
    def __init__(
        self, state: QuizState, what: Mailing, in_review: bool, dry_run: bool = False
    ) -> None:
        self._dry_run = dry_run
        self.state, self._what, self._in_review = state, what, in_review
        self._issues = state.current("makeup" if what == "makeup" else "own")
        self._version_pdfs: dict[tuple[str, Fit], bytes] = {}

    def students(self) -> list[Student]:
        if self._what == "makeup":
            return [each for each in self.state.enrolled if each.id in self._issues]
        return list(self.state.students if self._what == "feedback" else self.state.enrolled)

    def contents(self, student: Student, sent_before: str = "") -> Contents:
        """`sent_before` is the code of the paper that they were last sent."""
        if self._what == "feedback":
            return self._feedback(student)
        if self._what == "class-notebook":
            return self._pool_contents
        if self._what == "link":
            link = self._link(student)
            return Contents("", digest(link), link=link)
        if self._what == "paper" and self._versions:
            # A late enrolment shifts the dealing, which must not change anyone's version.
            dealt = self.state.dealt.get(student.id)
            code = sent_before if sent_before in self._versions else dealt.code if dealt else None
        else:
            code = self._issues[student.id].code if student.id in self._issues else None
        if code is None:
            raise Held("has no paper yet; run `quizgen build`")
        return Contents(code, digest(self.state.heading, _wording(shown(self.state.papers[code]))))

    def files(
        self, student: Student, contents: Contents, formats: Collection[str]
    ) -> dict[str, bytes]:
        from quizgen.render.notebook.documents import notebook_text

        if self._what == "link":
            return {}
        state = self.state
        name = file_stem(state.quiz.name)
        stem = f"{name}-{file_stem(student.id)}"
        if self._what == "feedback":
            return {f"{stem}-feedback.pdf": self.feedback.pdf(state.sheet(student))}
        if self._what == "class-notebook":
            return {f"{name}.ipynb": self._class_notebook}
        stem += "-makeup" if self._what == "makeup" else ""
        paper = shown(state.papers[contents.code])
        files = paper.data_files(stem)
        if "pdf" in formats:
            files[f"{stem}.pdf"] = self._pdf(paper, student)
        if "notebook" in formats:
            text = notebook_text(state.look, state.heading, paper, student)
            files[f"{stem}.ipynb"] = text.encode()
        return files

    def _link(self, student: Student) -> str:
        course, person = self.state.course, Person("student", student.id)
        settings = site_settings(course)
        with closing(open_store(course)) as store:
            unmade = self._dry_run and not store.has_link(person)
            return "" if unmade else link_of(settings, store, person)

    def _feedback(self, student: Student) -> Contents:
        sheet = sheet_to_return(self.state, student, self._in_review)
        issue = self.state.history.issues[sheet.code or ""]
        marks = [(m.label, m.answer, m.score, m.points, m.comment, m.rubric) for m in sheet.marks]
        whole = digest(issue.digest, sheet.score, marks, sheet.pages)
        return Contents(issue.code, digest(whole) if self.feedback.withheld else whole, whole)

    @cached_property
    def feedback(self) -> Feedback:
        return Feedback(self.state)

    def _pdf(self, paper: ShownPaper, student: Student) -> bytes:
        from quizgen.render.pdf.documents import scannable_pdf

        state = self.state
        fit = self._fits.of(state.papers[paper.code], student)
        if made := self._version_pdfs.get((paper.code, fit)):
            return made
        named = student if paper.student else None
        pdf, layout = scannable_pdf(state.look, state.heading, paper, named, fit=fit)
        if layout:
            state.remember_layout(layout)
        if not paper.student:
            self._version_pdfs[paper.code, fit] = pdf
        return pdf

    @cached_property
    def _fits(self) -> Fits:
        return Fits(self.state)

    @cached_property
    def _versions(self) -> list[str]:
        return [issue.code for issue in self.state.current("version").values()]

    @cached_property
    def _pool(self) -> list[ShownPaper]:
        issues = self.state.current("pool").values()
        return [shown(self.state.papers[issue.code]) for issue in issues]

    @cached_property
    def _pool_contents(self) -> Contents:
        return Contents("", digest(self.state.heading, [_wording(paper) for paper in self._pool]))

    @cached_property
    def _class_notebook(self) -> bytes:
        from quizgen.render.notebook.documents import class_notebook_text

        return class_notebook_text(self.state.look, self.state.heading, self._pool).encode()


def _wording(paper: ShownPaper) -> object:
    """What a student sees of a paper, so that mending a key alone sends nothing again.

    Its digest is recorded with each letter: changing this form would mail every paper again.
    """
    return (
        paper.code,
        paper.points,
        [
            (v.title, v.question, v.figure, v.data, i.label, i.prompt, i.instructions, i.options)
            for v, i in paper.parts()
        ],
    )
