"""What reading and returning scans needs from the records."""

from functools import lru_cache

from msgspec.structs import replace

from quizgen.course.storage.records import LAYOUTS
from quizgen.course.storage.scan_store import ScanStore
from quizgen.files import file_stem
from quizgen.grading.state import MAKEUP_FOLDER, QuizState
from quizgen.model.errors import QuizgenError
from quizgen.model.layout import Fit, Layout
from quizgen.model.paper import Paper
from quizgen.model.shown import shown
from quizgen.model.submission import Submission
from quizgen.submissions.issued_papers import IssuedPapers
from quizgen.submissions.printed_pages import Prints
from quizgen.submissions.scans.reader import ScanReader
from quizgen.submissions.work import Work


def issued_papers(state: QuizState, scans: ScanStore | None = None) -> IssuedPapers:
    records, quiz = state.course.records, state.quiz.id

    def layouts() -> dict[tuple[str, str], Layout]:
        recorded = (entry.value for entry in records.entries(quiz, LAYOUTS))
        return {(layout.code, layout.edition): layout for layout in recorded}

    return IssuedPapers(
        quiz,
        list(state.everyone.values()),
        state.papers,
        records.other_quizzes(quiz),
        due=state.timing.rule.due,
        zone=state.timing.rule.local(state.timing.now).tzinfo,
        class_size=len(state.enrolled),
        notebooks=state.memory.notebooks,
        edition=" ".join(issue.digest for issue in state.history.issues.values()),
        prints=Prints(
            scans or state.course.scans, layouts, lru_cache(32)(lambda at: _printed(state, at))
        ),
    )


def _printed(state: QuizState, layout: Layout) -> bytes:
    """The file that was handed out saves typesetting, and is right even after an upgrade."""
    from quizgen.render.pdf.documents import scannable_pdf

    paper = state.papers[layout.code]
    folder = state.folder / MAKEUP_FOLDER if paper.series == "makeup" else state.folder
    stem = file_stem(paper.student) if paper.student else f"{paper.series}-{paper.holder}"
    path = folder / "students" / f"{stem}.pdf"
    if path.is_file() and _is_printing(pdf := path.read_bytes(), layout):
        return pdf
    student = state.everyone.get(paper.student or "")
    return scannable_pdf(state.look, state.heading, shown(paper), student, fit=layout.fit or Fit())[
        0
    ]


def _is_printing(pdf: bytes, layout: Layout) -> bool:
    from pypdfium2 import PdfiumError

    from quizgen.render.pdf.layout import find_layout

    try:
        # Someone may have written on the file since.
        found = b"Typst" in pdf and pdf.count(b"%%EOF") == 1 and find_layout(pdf)
        return found == replace(layout, fit=None)
    except PdfiumError:
        return False


def read_as_page(state: QuizState, scan: Submission, paper: Paper, number: int) -> Submission:
    """The same picture, read as this page of this paper."""
    issued = issued_papers(state)
    if scan.scan_info is None or issued.prints is None:
        raise QuizgenError(f"{scan.source} is not a scanned page, so it takes no page number.")
    layouts = [each for each in issued.prints.layouts().values() if each.code == paper.code]
    if not layouts:
        raise QuizgenError(f"Paper {paper.code} was never built as a PDF. Check the paper's code.")
    layouts = [each for each in layouts if 1 <= number <= each.pages]
    if not layouts:
        raise QuizgenError(f"Paper {paper.code} has no page {number}. See the top of the page.")
    reader = ScanReader(issued, issued.prints).pages
    work = reader.read_kept(Work(source=scan.source), scan.pages[0], layouts[::-1], number)
    return replace(
        scan,
        code=paper.code,
        responses=work.responses,
        pages=work.pages,
        scan_info=work.scan_info,
        doubts=(),
    )
