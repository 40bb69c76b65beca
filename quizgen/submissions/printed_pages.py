"""What reading a scan needs from the course."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from quizgen.course.storage.scan_store import ScanStore
from quizgen.model.layout import Layout


@dataclass(frozen=True)
class Prints:
    store: ScanStore
    layouts: Callable[[], Mapping[tuple[str, str], Layout]]
    """All that were printed, oldest first, by code and edition."""
    pdf: Callable[[Layout], bytes]
    """The paper as it was printed, but in today's templates if its file is gone."""
