"""What Typst takes only from files: authors' images, and definitions to import."""

import hashlib
import threading
from collections.abc import Callable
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
    return _path(name, lambda: content_of(name))


def module_path(source: str) -> str:
    content = source.encode()
    return _path(f"{hashlib.sha256(content).hexdigest()}.typ", lambda: content)


def _path(name: str, content: Callable[[], bytes]) -> str:
    path = root() / name
    with _LOCK:
        if not path.exists():
            path.write_bytes(content())
    return f"/{name}"
