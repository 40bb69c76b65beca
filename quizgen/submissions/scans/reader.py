"""From a scanned file to a piece of work for each page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import IO, TYPE_CHECKING

from quizgen.model.errors import QuizgenError
from quizgen.submissions.roll import Roll
from quizgen.submissions.scans.prints import Prints
from quizgen.submissions.scans.stack import stacked
from quizgen.submissions.work import Work

if TYPE_CHECKING:
    from quizgen.submissions.scans.page import PageReader

_SCAN = re.compile(r".*\.(pdf|jpe?g|png|tiff?|webp|bmp|hei[cf])", re.IGNORECASE | re.DOTALL)


def is_scan(name: str) -> bool:
    return bool(_SCAN.fullmatch(name))


@dataclass(frozen=True)
class ScanReader:
    roll: Roll
    prints: Prints

    @cached_property
    def pages(self) -> "PageReader":
        try:
            from quizgen.submissions.scans.page import PageReader
        except ImportError as error:
            raise QuizgenError(
                'Reading scans needs an extra. Run `pip install "quizgen[scan]"`, then try again.'
            ) from error
        return PageReader(self.roll, self.prints)

    def read(self, stream: IO[bytes], source: str, digest: str) -> Iterator[Work]:
        """If the file is damaged part of the way, the pages before come out, then the error."""
        pages: list[Work | None] = []
        try:
            for page in self.pages.read_file(stream, source):
                pages.append(page)
        except QuizgenError as error:
            if not pages:
                raise
            yield from stacked(pages, digest)
            raise QuizgenError(f"Nothing after page {len(pages)} was read. {error}") from error
        yield from stacked(pages, digest)
