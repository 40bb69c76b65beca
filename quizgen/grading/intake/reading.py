"""What reading and returning scans needs from the records."""

from functools import cache, lru_cache

from msgspec.structs import replace

from quizgen.course.storage.records import LAYOUTS, Entry
from quizgen.course.storage.scan_store import ScanStore
from quizgen.grading.intake.printings import printed_pdf
from quizgen.grading.state import QuizState
from quizgen.model.errors import QuizgenError
from quizgen.model.layout import Layout
from quizgen.model.paper import Paper
from quizgen.model.submission import Submission
from quizgen.submissions.issued_papers import IssuedPapers
from quizgen.submissions.printed_pages import Prints
from quizgen.submissions.scans.reader import ScanReader
from quizgen.submissions.work import Work


def issued_papers(state: QuizState, scans: ScanStore | None = None) -> IssuedPapers:
    records, quiz = state.course.records, state.quiz.id

    @cache
    def entries() -> dict[tuple[str, str], Entry[Layout]]:
        return {(e.value.code, e.value.edition): e for e in records.entries(quiz, LAYOUTS)}

    def layouts() -> dict[tuple[str, str], Layout]:
        return {printing: entry.value for printing, entry in entries().items()}

    @lru_cache(32)
    def printed(layout: Layout) -> bytes:
        return printed_pdf(state, layout, entries()[layout.code, layout.edition].at)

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
        recalled=state.history.recalled,
        prints=Prints(scans or state.course.scans, layouts, printed),
    )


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
