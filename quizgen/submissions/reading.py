"""From the paths that an instructor names to submissions."""

import hashlib
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path

from msgspec import json, structs

from quizgen.model.errors import QuizgenError
from quizgen.model.paper_codes import PATTERN
from quizgen.model.progress import Progress, silent
from quizgen.model.submission import Doubt, Origin, Skipped, Submission
from quizgen.submissions import staff_files
from quizgen.submissions.folders import FoundFile, walk
from quizgen.submissions.issued_papers import IssuedPapers
from quizgen.submissions.matching.file_names import Upload, chance_names, read_upload
from quizgen.submissions.matching.owners import match
from quizgen.submissions.notes import Note, is_harmless, without_notes
from quizgen.submissions.readers.notebook import read_notebook
from quizgen.submissions.readers.table import read_answer_table
from quizgen.submissions.readers.text import read_html, read_text
from quizgen.submissions.scans.owners import match_page
from quizgen.submissions.scans.reader import ScanReader, is_scan, page_count, require_extra
from quizgen.submissions.work import File, NotWorkError, TableError, Work

Reader = Callable[[File, IssuedPapers], list[Work] | None]
"""Gives None for a file of another kind, and raises `QuizgenError` for a bad one of its own."""

READERS: tuple[Reader, ...] = (
    read_notebook,
    read_answer_table,
    read_html,
    read_text,
)

_LARGEST_OF_OURS = 20 * 2**20
_KEY = "a key, which never counts as work; --dry-run shows what it would score"


def read_submissions(
    paths: Sequence[Path], issued: IssuedPapers, progress: Progress = silent
) -> Iterator[Submission | Skipped]:
    """Read files, folders and zips. A bad file becomes a submission with a doubt."""
    for path in paths:
        if not path.exists():
            raise QuizgenError("there is no such file or folder. Check the path.", path)
    if paths and all(path.is_file() and is_scan(path.name) for path in paths):
        require_extra(f"{paths[0]}: ")
    return _read_all(paths, issued, progress)


def _read_all(
    paths: Sequence[Path], issued: IssuedPapers, progress: Progress
) -> Iterator[Submission | Skipped]:
    total = 0 if progress is silent else sum(_steps(entry, issued) for entry in walk(paths))
    steps = iter(progress(range(total), "Reading", total))
    scans = ScanReader(issued, issued.prints, lambda: next(steps, None)) if issued.prints else None

    def read(paths: Sequence[Path], ignored: Collection[str]) -> Iterator[Submission | Skipped]:
        return without_notes(each_file(paths, ignored), issued)

    def each_file(
        paths: Sequence[Path], ignored: Collection[str]
    ) -> Iterator[Submission | Skipped | Note]:
        for entry in walk(paths):
            next(steps, None)
            upload = read_upload(["" if name in ignored else name for name in entry.names], issued)
            yield from _unless_known(entry, upload, issued, scans)

    for names, group in groupby(paths, lambda path: chance_names(path, issued)):
        together = list(group)
        found = list(read(together, names)) if names else []
        # The work of several students shows that the name was nobody's.
        students = {each.student for each in found if isinstance(each, Submission)} - {None}
        yield from found if len(students) > 1 else read(together, ())
    list(steps)  # This ends the display of progress.


def _steps(entry: FoundFile, issued: IssuedPapers) -> int:
    """One for a file, and one for each further page of a scan."""
    if issued.prints and is_scan(entry.source):
        with suppress(QuizgenError), entry.open() as stream:
            return page_count(stream)
    return 1


def _unless_known(
    entry: FoundFile, upload: Upload, issued: IssuedPapers, scans: ScanReader | None
) -> Iterable[Submission | Skipped | Note]:
    """A folder is often graded again, so a notebook that is as it was is not read afresh."""
    known, data = issued.notebooks, None
    if known and entry.source.endswith(".ipynb") and 0 < entry.size <= _LARGEST_OF_OURS:
        with suppress(QuizgenError):
            data = entry.read()
    if known is None or data is None:
        return _submissions(entry, upload, issued, scans)
    origin = _origin(entry, data)
    inputs = json.encode((origin, entry.names, entry.named, upload))
    stamp = hashlib.sha256(issued.stamp + inputs).digest()
    if before := known.recall(entry.source, stamp):
        return [before]
    held = replace(entry, open=partial(io.BytesIO, data))
    found = list(_submissions(held, upload, issued, scans, origin))
    if len(found) == 1 and isinstance(found[0], Submission):
        known.keep(entry.source, stamp, found[0])
    return found


def _submissions(
    entry: FoundFile,
    upload: Upload,
    issued: IssuedPapers,
    scans: ScanReader | None,
    origin: Origin | None = None,
) -> Iterator[Submission | Skipped | Note]:
    met_on_the_way = not entry.named and not upload.handed_in
    if met_on_the_way and staff_files.is_course_file(entry.names):
        yield Skipped(entry.source, "one of the course's own files")
        return
    if met_on_the_way and any(re.match(r"\.\w", name) for name in entry.names[1:]):
        yield Skipped(entry.source, "a hidden file")
        return
    as_issued = entry.names[-2] == "students" and not upload.handed_in
    if as_issued and _is_unmarked_pdf(entry):
        yield Skipped(entry.source, "a paper as it was issued")
        return
    if why := _why_no_work(entry):
        yield Skipped(entry.source, why)
        return
    if scans and is_scan(entry.source):
        yield from _pages(entry, upload, issued, scans)
        return
    data = None
    try:
        data = entry.read()
        works = _works(File(entry.source, data), issued)
    except QuizgenError as error:
        if isinstance(error, TableError) and entry.named and not upload.handed_in:
            raise
        if isinstance(error, NotWorkError):
            yield Skipped(entry.source, error.message)
        else:
            yield _unreadable(entry, data, error, upload, issued)
        return
    if not works:
        yield Skipped(entry.source, "a table with no rows")
    origin = origin or _origin(entry, data)
    for work in works:
        if why := work.passed_over or _why_not_work(
            work, upload, met_on_the_way or as_issued, issued
        ):
            yield Skipped(work.source, why)
        elif work.key or staff_files.lies_among_keys(entry.names):
            yield Skipped(entry.source, _KEY, match(work, Upload(), issued))
        else:
            if not any(response.text for response in work.responses) and work.doubts:
                # With no answers to tell it from other such work, its bytes must.
                work = replace(work, digest=origin.data)
            found = structs.replace(match(work, upload, issued), origin=origin)
            yield Note(found, work.remark) if is_harmless(work.remark, issued) else found


def _why_no_work(entry: FoundFile) -> str:
    """What can be told without reading it as work."""
    try:
        data = entry.read() if entry.size <= _LARGEST_OF_OURS else b"large"
    except QuizgenError:
        return ""  # Reading it as work gives the reason.
    if not data.strip(b" \t\r\n\0\xef\xbb\xbf\xfe\xff"):
        return "the file is empty; check that it was saved"
    if staff_files.is_issued_data(entry.names[-1], data):
        return "an exercise's data"
    return staff_files.why_file_is_ours(data)


def _pages(
    entry: FoundFile, upload: Upload, issued: IssuedPapers, scans: ScanReader
) -> Iterator[Submission | Skipped]:
    """A scan may be too large to hold, so unlike `READERS` its reader takes a stream."""
    digest, pages = _digest(entry, None), 0
    try:
        with entry.open() as stream:
            digest = hashlib.file_digest(stream, "sha256").hexdigest()[:16]  # type: ignore[call-overload]
            stream.seek(0)
            for work in scans.read(stream, entry.source, digest):
                pages += 1
                why = _other_quiz(work, issued)
                yield Skipped(work.source, why) if why else match_page(work, upload, issued)
        if not pages and upload.handed_in:
            raise QuizgenError("Every page of it is blank.")
        if not pages:
            yield Skipped(entry.source, "a blank page")
    except QuizgenError as error:
        yield _unreadable(entry, None, error, upload, issued, digest)


def _works(file: File, issued: IssuedPapers) -> list[Work]:
    for reader in READERS:
        if (works := reader(file, issued)) is not None:
            return works
    raise QuizgenError("answers cannot be read from this kind of file.", file.source)


def _why_not_work(work: Work, upload: Upload, maybe_blank: bool, issued: IssuedPapers) -> str:
    if upload.receipt and not work.responses:
        return "the LMS's receipt"
    untouched = maybe_blank and work.untouched and not work.key
    return _other_quiz(work, issued) or ("an untouched notebook" if untouched else "")


def _other_quiz(work: Work, issued: IssuedPapers) -> str:
    if work.codes and all(code in issued.other_quizzes for code in work.codes):
        return f"for another quiz, {issued.other_quizzes[work.codes[0]]}"
    return ""


def _is_unmarked_pdf(entry: FoundFile) -> bool:
    """Whether it is as Typst wrote it."""
    data = b""
    if is_scan(entry.source):
        with suppress(QuizgenError):
            data = entry.read()
    return (
        data.startswith(b"%PDF")
        and b"Typst" in data
        and data.count(b"%%EOF") == 1
        and not re.search(rb"/Subtype\s*/(?:Ink|FreeText|Stamp)", data)
    )


def _unreadable(
    entry: FoundFile,
    data: bytes | None,
    error: QuizgenError,
    upload: Upload,
    issued: IssuedPapers,
    scan_digest: str = "",
) -> Submission | Skipped:
    """It may hold a student's answers, so it is kept for review if it may be anyone's."""
    why = error.message
    # What is left of a damaged notebook often still says whose it is.
    seen = set(filter(issued.knows, PATTERN.findall((data or b"")[:100_000].decode("latin-1"))))
    work = Work(
        source=entry.source,
        doubts=(Doubt("unreadable", why[:1].upper() + why[1:]),),
        codes=tuple(seen) if len(seen) == 1 else (),
        digest=scan_digest or _digest(entry, data),
    )
    if other := _other_quiz(work, issued):
        return Skipped(entry.source, other)
    found = match(work, upload, issued)
    if not (found.student or found.code or upload.handed_in or scan_digest):
        return Skipped(entry.source, why)
    return found if scan_digest else structs.replace(found, origin=_origin(entry, data))


def _origin(entry: FoundFile, data: bytes | None) -> Origin:
    return Origin(_hash(bytes(Path(entry.source).resolve())), _digest(entry, data))


def _digest(entry: FoundFile, data: bytes | None) -> str:
    return _hash(data or f"{entry.names[-1]} {entry.fingerprint}".encode())


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
