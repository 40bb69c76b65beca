"""Writing a quiz's files for a whole class, on several cores, skipping what has not changed."""

import os
import zlib
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

import msgspec

from quizgen.files import write_file
from quizgen.heap import release_unused
from quizgen.model.layout import USUAL_FIT, Fit, Layout
from quizgen.model.paper import Heading, Paper
from quizgen.model.paper_codes import ALPHABET
from quizgen.model.progress import Progress, silent
from quizgen.model.shown import shown
from quizgen.model.student import Student
from quizgen.render.look import Look
from quizgen.render.manifest import Manifest, digest, look_digest
from quizgen.render.pdf.documents import key_source, prepared_paper, printed_name, table_pdf
from quizgen.render.pdf.joining import join
from quizgen.render.pdf.typeset import TYPST_VERSION, compile_pdf, typesetter

OUTPUTS = ("pdf", "notebook", "key")
_FILES = {
    "students/{}.pdf": "pdf",
    "keys/{}.pdf": "key",
    "students/{}.ipynb": "notebook",
    "keys/{}.ipynb": "key",
}
_TABLE_KEYS = 1000
"""At most about how many answers of the key table are compiled, and kept, as one piece."""
_MOST_THREADS = 4
_LONGEST_RUN = 12
_MANY = 500
"""After so many files, the memory that they took is worth giving back."""
_BATCH = 32
"""How many files wait for one write to the records."""

_Made = tuple[bytes | str, Layout | None]
_Prepared = _Made | Callable[[], _Made]
"""A file, or the typesetting that remains to make it."""


class Handout:
    """A paper for someone. It is kept packed, since thousands unpacked would fill the memory."""

    def __init__(
        self, paper: Paper, student: Student | None, stem: str, fit: Fit = USUAL_FIT
    ) -> None:
        """The stem is its files' name, without a suffix."""
        self.student, self.stem, self.fit = student, stem, fit
        self.code, self.shared = paper.code, paper.series == "version"
        self.parts = sum(len(variant.items) for variant in paper.variants)
        visible = shown(paper)
        self.data_files, self.shown_digest = list(visible.data_files(stem)), digest(visible)
        self.packed = zlib.compress(msgspec.msgpack.encode(paper), 1)

    @property
    def paper(self) -> Paper:
        return msgspec.msgpack.decode(zlib.decompress(self.packed), type=Paper)


class _Job(NamedTuple):
    name: str
    output: str
    inputs: str
    make: Callable[[], _Prepared]


def publish(
    folder: Path,
    look: Look,
    heading: Heading,
    handouts: Sequence[Handout],
    *,
    stack: Sequence[str],
    only: Collection[str] = OUTPUTS,
    progress: Progress = silent,
    on_layout: Callable[..., None] | None = None,
    alone: bool = False,
) -> list[str]:
    """Bring the folder up to date, and return notes for the user.

    `stack` lists the stems of print.pdf in order. `on_layout` is given, in this thread, the layouts
    of a few PDFs at a time, before those files are written. With `alone`, only the handouts'
    own files are touched.
    """
    manifest = Manifest(folder)
    common = digest(look_digest(look), TYPST_VERSION, heading)
    # The printed name changes when the computer gains a font.
    setting = {
        h.stem: digest(common, h.fit, h.student, h.student and printed_name(look, h.student))
        for h in handouts
    }
    # A corrected key or solution leaves the student's own files as they are.
    inputs = {h.stem: digest(setting[h.stem], h.shown_digest) for h in handouts}
    key_inputs = {h.stem: digest(setting[h.stem], h.packed) for h in handouts}
    # A version in large print shares the key of the usual one.
    keyed = [h for h in handouts if not h.shared or h.fit.zoom == 1]
    # Files of one kind follow each other, because Typst remembers only its last few documents.
    jobs = [
        _Job(
            name.format(h.stem),
            output,
            (key_inputs if output == "key" else inputs)[h.stem],
            partial(_make, name, look, heading, h),
        )
        for name, output in _FILES.items()
        for h in (keyed if output == "key" else handouts)
    ]
    # Data go with a paper and with a notebook alike.
    with_data = "notebook" if "notebook" in only else "pdf"
    jobs += [
        _Job(f"students/{name}", with_data, inputs[h.stem], partial(_data_file, name, h))
        for h in handouts
        for name in h.data_files
    ]
    table = [
        _Job(
            name,
            "key",
            digest([key_inputs[h.stem] for h in rows]),
            partial(_rows, look, heading, rows),
        )
        for name, rows in _table_pieces(() if alone else keyed)
    ]
    named = {job.name: job for job in jobs + table}
    printed = [named[f"students/{stem}.pdf"] for stem in stack]
    # Each copy of a shared version has its own number, which ties its scanned pages together.
    shared = {h.stem: (shown(h.paper), h.fit) for h in handouts if h.shared}
    for copy, stem in enumerate(stack, 1):
        if stem in shared:
            paper, fit = shared[stem]
            make = partial(prepared_paper, look, heading, paper, None, copy, fit)
            job = _Job(f".pieces/copy-{copy}", "pdf", digest(inputs[stem], copy), make)
            named[job.name] = printed[copy - 1] = job
    joined = {
        "print.pdf": printed,
        "keys/table.pdf": table,
    }
    joined = {name: pieces for name, pieces in joined.items() if pieces}
    wanted = {name: job.inputs for name, job in named.items()}
    wanted |= {name: digest([piece.inputs for piece in pieces]) for name, pieces in joined.items()}
    due = [
        j for j in named.values() if j.output in only and not manifest.is_fresh(j.name, j.inputs)
    ]
    if "pdf" in only and "notebook" not in only:  # A quiz on paper needs no key notebooks.
        due = [job for job in due if not job.name.endswith(".ipynb")]
    try:
        made = iter(progress(_run(look, due), "Typesetting", len(due)) if due else ())
        while batch := list(islice(made, _BATCH)):
            if on_layout and (layouts := [layout for _, (_, layout) in batch if layout]):
                on_layout(*layouts)
            for job, (content, layout) in batch:
                write_file(folder / job.name, content)
                manifest.record(job.name, job.inputs, layout.pages if layout else 0)
        for name, pieces in joined.items():
            if pieces[0].output in only and not manifest.is_fresh(name, wanted[name]):
                steps = progress(pieces, f"Joining {name}", len(pieces))
                paths = (folder / piece.name for piece in steps)
                join(folder / name, paths, duplex=name == "print.pdf")
                manifest.record(name, wanted[name])
                if len(pieces) > _MANY:
                    release_unused()
        if not alone:
            manifest.keep_only(wanted)
    finally:
        manifest.save()
    return _notes(look, handouts) if {"pdf", "key"} & set(only) else []


def page_counts(folder: Path, stems: Iterable[str]) -> list[int]:
    """The length of each of these papers that has been written and can be scanned."""
    manifest = Manifest(folder)
    return [pages for stem in stems if (pages := manifest.pages(f"students/{stem}.pdf"))]


def _run(look: Look, jobs: Iterable[_Job]) -> Iterator[tuple[_Job, _Made]]:
    """In a large class, what each kind of file needed is given back before the next is begun."""
    for _, alike in groupby(jobs, lambda job: (job.output, job.name.endswith(".ipynb"))):
        yield from _in_threads(group := list(alike))
        if len(group) > _MANY:
            typesetter(look).forget()
            release_unused()


def _in_threads(jobs: Sequence[_Job]) -> Iterator[tuple[_Job, _Made]]:
    """Threads suffice, as Typst releases the interpreter's lock, and need no main guard."""
    threads = min(os.cpu_count() or 1, _MOST_THREADS)
    length = min(_LONGEST_RUN, 1 + len(jobs) // (4 * threads))
    running: deque[Future[list[tuple[_Job, _Made]]]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for start in range(0, len(jobs), length):
            running.append(pool.submit(_in_one_run, jobs[start : start + length]))
            if len(running) > threads:
                yield from running.popleft().result()
        for run in running:
            yield from run.result()


def _in_one_run(jobs: Sequence[_Job]) -> list[tuple[_Job, _Made]]:
    """Python's part for all, and then Typst's, since each drives the other out of the processor."""
    prepared = [(job, job.make()) for job in jobs]
    return [(job, each() if callable(each) else each) for job, each in prepared]


def _make(name: str, look: Look, heading: Heading, handout: Handout) -> _Prepared:
    paper, student = handout.paper, handout.student
    key = name.startswith("keys/")
    if name.endswith(".ipynb"):
        from quizgen.render.notebook.documents import key_notebook_text, notebook_text

        if key:
            return key_notebook_text(look, heading, paper, student), None
        return notebook_text(look, heading, shown(paper), student), None
    if key:
        source = key_source(look, heading, paper, student)
        return lambda: (compile_pdf(look, source), None)
    return prepared_paper(look, heading, shown(paper), student, 0, handout.fit)


def _data_file(name: str, handout: Handout) -> _Made:
    return shown(handout.paper).data_files(handout.stem)[name], None


def _table_pieces(handouts: Sequence[Handout]) -> Iterator[tuple[str, list[Handout]]]:
    """Split by ranges of codes, not by count, so that one new paper changes one piece."""
    keys = sum(handout.parts for handout in handouts)
    count = 1 << (keys // _TABLE_KEYS).bit_length()  # Seldom changes as the class grows.

    def piece(handout: Handout) -> int:
        first, second = (max(0, ALPHABET.find(letter)) for letter in handout.code[:2])
        return (first * len(ALPHABET) + second) * count // len(ALPHABET) ** 2

    for number, rows in groupby(sorted(handouts, key=lambda h: h.code), piece):
        yield f".pieces/key-table-{number}", list(rows)


def _rows(look: Look, heading: Heading, handouts: Sequence[Handout]) -> _Made:
    return table_pdf(look, heading, [(h.paper, h.student) for h in handouts]), None


def _notes(look: Look, handouts: Sequence[Handout]) -> list[str]:
    return [
        f"No font can print the name of student {student.id} ({student.name}), so their PDFs "
        "show the id instead. Put a font that has it in the course's fonts/ folder."
        for student in (handout.student for handout in handouts)
        if student and printed_name(look, student) != student.name
    ]
