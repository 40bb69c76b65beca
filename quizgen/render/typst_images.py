"""Authors' images as files, which is the only way that Typst takes bytes."""

import threading
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from quizgen.model.images import content_of

_LOCK = threading.Lock()


@cache
def _folder() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="quizgen-")


def root() -> Path:
    """All that a document can read. It is deleted when the process ends."""
    with _LOCK:
        return Path(_folder().name)


def image_path(name: str) -> str:
    """Where a document finds the image."""
    path = root() / name
    with _LOCK:
        if not path.exists():
            path.write_bytes(content_of(name))
    return f"/{name}"
