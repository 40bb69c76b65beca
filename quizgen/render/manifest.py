"""What each file of a build was made from, so that a rebuild can skip it."""

import hashlib
import os
from collections.abc import Mapping
from pathlib import Path

import msgspec

from quizgen.files import write_file
from quizgen.render.look import Look
from quizgen.shipped import code_stamp, files_stamp

_NAME = ".manifest.json"


class _Entry(msgspec.Struct, array_like=True):
    """A hash of a file's inputs, and its size and time when it was written."""

    inputs: str
    size: int
    time: int
    pages: int = 0


class Manifest:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._entries: dict[str, _Entry]
        try:
            content = (folder / _NAME).read_bytes()
            self._entries = msgspec.json.decode(content, type=dict[str, _Entry])
        except (OSError, msgspec.DecodeError):
            self._entries = {}

    def is_fresh(self, name: str, inputs: str) -> bool:
        try:
            return self._entries.get(name) == self._entry(name, inputs, self.pages(name))
        except FileNotFoundError:
            return False

    def record(self, name: str, inputs: str, pages: int = 0) -> None:
        self._entries[name] = self._entry(name, inputs, pages)

    def pages(self, name: str) -> int:
        return self._entries[name].pages if name in self._entries else 0

    def keep_only(self, wanted: Mapping[str, str]) -> None:
        """Delete our files that are unwanted or out of date: an old key would mislead a marker."""
        for name in [n for n, entry in self._entries.items() if wanted.get(n) != entry.inputs]:
            del self._entries[name]
            if (self._folder / name).resolve().is_relative_to(self._folder.resolve()):
                (self._folder / name).unlink(missing_ok=True)

    def save(self) -> None:
        write_file(self._folder / _NAME, msgspec.json.encode(self._entries, order="sorted"))

    def _entry(self, name: str, inputs: str, pages: int) -> _Entry:
        status = os.stat(f"{self._folder}/{name}")  # noqa: PTH116, as a Path costs more than this
        return _Entry(inputs, status.st_size, status.st_mtime_ns, pages)


def digest(*inputs: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(inputs)).hexdigest()[:24]


def look_digest(look: Look) -> str:
    """Covers all that shapes a page apart from its content: settings, templates, fonts and code."""
    files = files_stamp(look.templates, look.fonts)
    return digest(look.paper, look.macros, look.id_digits, files, code_stamp())
