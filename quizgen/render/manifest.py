"""What each file of a build was made from, so that a rebuild can skip it."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

import msgspec

from quizgen.files import write_file
from quizgen.render.look import Look
from quizgen.shipped import code_stamp, files_stamp

_NAME = ".manifest.json"


class Manifest:
    """For each file: a hash of its inputs, and its size and time when it was written."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._entries: dict[str, tuple[str, int, int]]
        try:
            content = (folder / _NAME).read_bytes()
            self._entries = msgspec.json.decode(content, type=dict[str, tuple[str, int, int]])
        except (OSError, msgspec.DecodeError):
            self._entries = {}

    def is_fresh(self, name: str, inputs: str) -> bool:
        try:
            return self._entries.get(name) == self._entry(name, inputs)
        except FileNotFoundError:
            return False

    def record(self, name: str, inputs: str) -> None:
        self._entries[name] = self._entry(name, inputs)

    def keep_only(self, wanted: Mapping[str, str]) -> None:
        """Delete our files that are unwanted or out of date: an old key would mislead a marker."""
        for name in [n for n, (inputs, _, _) in self._entries.items() if wanted.get(n) != inputs]:
            del self._entries[name]
            if (self._folder / name).resolve().is_relative_to(self._folder.resolve()):
                (self._folder / name).unlink(missing_ok=True)

    def save(self) -> None:
        write_file(self._folder / _NAME, msgspec.json.encode(self._entries, order="sorted"))

    def _entry(self, name: str, inputs: str) -> tuple[str, int, int]:
        status = (self._folder / name).stat()
        return inputs, status.st_size, status.st_mtime_ns


def digest(*inputs: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(inputs)).hexdigest()[:24]


def look_digest(look: Look) -> str:
    """Covers all that shapes a page apart from its content: settings, templates, fonts and code."""
    files = files_stamp(look.templates, look.fonts)
    return digest(look.paper, look.macros, look.id_digits, files, code_stamp())
