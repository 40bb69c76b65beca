"""Writing a quiz's files for a whole class, on several cores, skipping what has not changed."""

import os
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from quizgen.course.files import write_file
from quizgen.model.layout import Layout
from quizgen.model.paper import Heading, Paper
from quizgen.model.progress import Progress, silent
from quizgen.model.student import Student
from quizgen.render.look import Look
from quizgen.render.manifest import Manifest, digest, look_digest
from quizgen.render.merge import merge
from quizgen.render.pdf import paper_pdf, printed_name, scannable_pdf, table_pdf

OUTPUTS = ("pdf", "notebook", "key")
_FILES = {
    "students/{}.pdf": "pdf",
    "keys/{}.pdf": "key",
    "students/{}.ipynb": "notebook",
    "keys/{}.ipynb": "key",
}
_PRINT, _TABLE = "print.pdf", "keys/table.pdf"
_TABLE_ROWS = 100
"""Rows compiled at a time, since Typst's memory grows with the document."""
_MOST_THREADS = 4


class Handout(NamedTuple):
    paper: Paper
    student: Student | None
    stem: str
    """Its files' name, without a suffix."""


class _Job(NamedTuple):
    name: str
    inputs: str
    make: Callable[[], tuple[bytes | str, Layout | None]]


def publish(
    folder: Path,
    look: Look,
    heading: Heading,
    handouts: Sequence[Handout],
    *,
    stack: Sequence[str],
    only: Collection[str] = OUTPUTS,
    progress: Progress = silent,
    on_layout: Callable[[Layout], None] | None = None,
) -> list[str]:
    """Bring the folder up to date, and return notes for the user.

    `stack` lists the stems of print.pdf in order. `on_layout` is called, in this thread, for each
    student's PDF that is compiled, before that file is written.
    """
    manifest = Manifest(folder)
    common = digest(look_digest(look), heading)
    inputs = {h.stem: digest(common, h.paper, h.student) for h in handouts}
    jobs = [
        (output, _Job(name.format(h.stem), inputs[h.stem], partial(_make, name, look, heading, h)))
        for name, output in _FILES.items()
        for h in handouts
    ]
    last = []
    if stack:
        printed = digest([inputs[stem] for stem in stack])
        last.append(("pdf", _Job(_PRINT, printed, partial(_stack, folder, stack))))
    if handouts:
        listed = digest(sorted(inputs.values()))
        last.append(("key", _Job(_TABLE, listed, partial(_table, look, heading, handouts))))
    try:
        manifest.remove(set(manifest.names()) - {job.name for _, job in jobs + last})
        for title, batch in (("Typesetting", jobs), ("Collating", last)):
            due = [
                j for kind, j in batch if kind in only and not manifest.is_fresh(j.name, j.inputs)
            ]
            for job, (content, layout) in progress(_run(due), title, len(due)) if due else ():
                if layout and on_layout:
                    on_layout(layout)
                write_file(folder / job.name, content)
                manifest.record(job.name, job.inputs)
    finally:
        manifest.save()
    return _notes(look, handouts) if {"pdf", "key"} & set(only) else []


def _run(jobs: Iterable[_Job]) -> Iterator[tuple[_Job, tuple[bytes | str, Layout | None]]]:
    """Threads suffice, as Typst releases the interpreter's lock, and need no main guard."""
    threads = min(os.cpu_count() or 1, _MOST_THREADS)
    running: deque[tuple[_Job, Future[tuple[bytes | str, Layout | None]]]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for job in jobs:
            running.append((job, pool.submit(job.make)))
            if len(running) > 2 * threads:
                done, result = running.popleft()
                yield done, result.result()
        for done, result in running:
            yield done, result.result()


def _make(
    name: str, look: Look, heading: Heading, handout: Handout
) -> tuple[bytes | str, Layout | None]:
    paper, student, _ = handout
    key = name.startswith("keys/")
    if name.endswith(".ipynb"):
        from quizgen.render.notebook import notebook_text

        return notebook_text(look, heading, paper, student, key=key), None
    if key:
        return paper_pdf(look, heading, paper, student, key=True), None
    return scannable_pdf(look, heading, paper, student)


def _stack(folder: Path, stems: Sequence[str]) -> tuple[bytes, None]:
    pdfs = ((folder / "students" / f"{stem}.pdf").read_bytes() for stem in stems)
    return merge(pdfs, duplex=True), None


def _table(look: Look, heading: Heading, handouts: Sequence[Handout]) -> tuple[bytes, None]:
    rows = sorted(((h.paper, h.student) for h in handouts), key=lambda row: row[0].code)
    starts = range(0, len(rows), _TABLE_ROWS)
    return merge([table_pdf(look, heading, rows[i : i + _TABLE_ROWS]) for i in starts]), None


def _notes(look: Look, handouts: Sequence[Handout]) -> list[str]:
    return [
        f"No font can print the name of student {student.id} ({student.name}), so their PDFs "
        "show the id instead. Put a font that has it in the course's fonts/ folder."
        for _, student, _ in handouts
        if student and printed_name(look, student) != student.name
    ]
