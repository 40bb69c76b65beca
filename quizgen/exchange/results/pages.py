"""Keep the pages in `grades/feedback/` up to date."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from quizgen.exchange.results.feedback import Feedback
from quizgen.files import file_stem, write_file
from quizgen.grading.state import QuizState
from quizgen.memo import Memo
from quizgen.model.marks import Sheet
from quizgen.model.paper import Paper
from quizgen.model.progress import Progress
from quizgen.model.runs import in_runs
from quizgen.render.manifest import Manifest, digest, look_digest

if TYPE_CHECKING:
    from quizgen.render.html.feedback import Page

_Pieces = tuple[str, dict[str, tuple[int, int]]]
"""The inputs that a page was written from, and its `Page.pieces`."""


def write_feedback(
    state: QuizState, folder: Path, sheets: Sequence[Sheet], progress: Progress
) -> None:
    """Only those with marks get a page, since it shows the keys."""
    feedback, manifest = Feedback(state), Manifest(folder.parent)
    common = digest(look_digest(state.look), state.heading, feedback.withheld)
    pieces: Memo[_Pieces] = Memo(state.folder / ".feedback", common, _Pieces)
    pages = {file_stem(sheet.student.id): sheet for sheet in sheets if sheet.marks}
    issues = state.history.issues
    inputs = {stem: digest(common, s, issues[s.code or ""].digest) for stem, s in pages.items()}
    listed = {stem: f"{folder.name}/{stem}.html" for stem in pages}
    stale = [stem for stem in pages if not manifest.is_fresh(listed[stem], inputs[stem])]
    reusable = {
        stem: known[1]
        for stem in stale
        if (known := pieces.recall(stem, b"")) and manifest.is_fresh(listed[stem], known[0])
    }
    fresh = pages.keys() - stale
    folder.mkdir(parents=True, exist_ok=True)
    # All that is out of date goes first, so that a kill leaves none of it.
    with _emptied(state.folder / ".earlier-feedback") as aside:
        for name in os.listdir(folder):  # noqa: PTH208
            stem, _, suffix = name.rpartition(".")
            if suffix == "html" and stem in reusable:
                (folder / name).replace(aside / stem)
            # A PDF is made on request, and must not outlive the marks that it shows.
            elif suffix in ("html", "pdf") and stem not in fresh:
                (folder / name).unlink()

        def sources(stem: str) -> tuple[Paper, Sheet, "Page | None"]:
            from quizgen.render.html.feedback import Page

            old = aside / stem
            earlier = Page(old.read_bytes(), reusable[stem]) if stem in reusable else None
            return *feedback.released(pages[stem]), earlier

        given = in_runs(map(sources, progress(stale, "Writing feedback") if stale else ()))
        made = in_runs(feedback.pages.page(*each) for each in given)
        for stem, page in zip(stale, made, strict=True):
            old, path = aside / stem, folder / f"{stem}.html"
            if stem in reusable and _overwritten(old, page.html):
                old.replace(path)
            else:
                write_file(path, page.html)
            manifest.record(listed[stem], inputs[stem])
            pieces.keep(stem, b"", (inputs[stem], page.pieces))
    manifest.save()
    pieces.save()


def _overwritten(file: Path, content: bytes) -> bool:
    """Five times as quick as making a new file. One with a further name may be a backup's."""
    if file.stat().st_nlink > 1 or not os.access(file, os.W_OK):
        return False
    with file.open("r+b") as stream:
        stream.write(content)
        stream.truncate()
    return True


@contextmanager
def _emptied(folder: Path) -> Iterator[Path]:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
