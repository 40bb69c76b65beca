"""Where the folders that ship with quizgen are, and whether files have changed."""

import hashlib
from contextlib import suppress
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries them inside the package; a checkout has them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

TEMPLATES = _ROOT / "templates"
PROBLEM_BANK = _ROOT / "problem_bank"
EXAMPLES = _ROOT / "examples"


def files_stamp(*places: Path | None) -> str:
    """Changes when a file at or under one of these places is saved, added or removed."""
    found = []
    for place in filter(None, places):
        for path in sorted(place.rglob("*")) if place.is_dir() else [place]:
            with suppress(OSError):
                if "__pycache__" not in path.parts and path.is_file():
                    stat = path.stat()
                    found.append((str(path), stat.st_mtime_ns, stat.st_size))
    return hashlib.sha256(repr(found).encode()).hexdigest()[:16]


@cache
def code_stamp() -> str:
    """Changes with quizgen itself, so that nothing that older code derived is reused."""
    return files_stamp(TEMPLATES, _PACKAGE)
