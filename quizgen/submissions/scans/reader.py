"""From a scanned file to a piece of work for each page."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import IO, TYPE_CHECKING

from quizgen.model.errors import QuizgenError
from quizgen.submissions.issued_papers import IssuedPapers
from quizgen.submissions.printed_pages import Prints
from quizgen.submissions.scans.stack import stacked
from quizgen.submissions.work import Work

if TYPE_CHECKING:
    from quizgen.submissions.scans.page import PageReader

_SCAN = re.compile(r".*\.(pdf|jpe?g|png|tiff?|webp|bmp|hei[cf])", re.IGNORECASE | re.DOTALL)


def is_scan(name: str) -> bool:
    return bool(_SCAN.fullmatch(name))


def require_extra(place: str = "") -> None:
    try:
        import_module("quizgen.submissions.scans.page")
    except ImportError as error:
        raise QuizgenError(
            f"{place}Reading scans needs an extra. In the folder of quizgen's source, run "
            '`pip install ".[scan]"`, then try again.'
        ) from error


def page_count(stream: IO[bytes]) -> int:
    """For showing progress, so it is 1 for whatever cannot be read."""
    try:
        from quizgen.submissions.scans.pictures import length

        return max(length(stream), 1)
    except Exception:  # Each decoder has its own errors, and reading will report them.
        return 1


@dataclass(frozen=True)
class ScanReader:
    issued: IssuedPapers
    prints: Prints
    turned: Callable[[], object] = lambda: None
    """Called for each page of a file after its first."""

    @cached_property
    def pages(self) -> "PageReader":
        require_extra()
        from quizgen.submissions.scans.page import PageReader

        return PageReader(self.issued, self.prints)

    def read(self, stream: IO[bytes], source: str, digest: str) -> Iterator[Work]:
        """If the file is damaged part of the way, the pages before come out, then the error."""
        pages: list[Work | None] = []
        try:
            for page in self.pages.read_file(stream, source):
                if pages:
                    self.turned()
                pages.append(page)
        except QuizgenError as error:
            if not pages:
                raise
            yield from stacked(pages, digest)
            raise QuizgenError(f"Nothing after page {len(pages)} was read. {error}") from error
        yield from stacked(pages, digest)
