"""Work that one command saves for the next. Losing the file only costs time."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

from msgspec import DecodeError, Raw, msgpack

from quizgen.files import write_file

T = TypeVar("T")
Note = tuple[int, str]
_WORTH_SAVING = 0.005
_NO_INPUTS = b"forgotten"


class Memo(Generic[T]):
    """Values by name, each with a stamp of its inputs. They are unpacked only when asked for."""

    def __init__(self, path: Path, version: str, shape: Any) -> None:
        """What another `version` saved is ignored."""
        self._path, self._version = path, version
        self._decoder = msgpack.Decoder(shape)
        self.unsaved: dict[str, tuple[bytes, T | Raw] | None] = {}
        """For each name that has changed, what was saved."""

    @cached_property
    def _saved(self) -> tuple[Note | None, dict[str, tuple[bytes, Any]]]:
        with suppress(OSError, DecodeError, UnicodeError):
            shape = tuple[str, Note | None, dict[str, tuple[bytes, Raw]]]
            version, note, entries = msgpack.decode(self._path.read_bytes(), type=shape)
            if version == self._version:
                return note, entries
        return None, {}

    @cached_property
    def _entries(self) -> dict[str, tuple[bytes, T | Raw]]:
        return self._saved[1]

    @property
    def note(self) -> Note | None:
        """What the file was saved with."""
        return self._saved[0]

    def recall(self, name: str, stamp: bytes) -> T | None:
        known, value = self._entries.get(name, (None, None))
        if known != stamp:
            return None
        if not isinstance(value, Raw):
            return value
        try:
            unpacked: T = self._decoder.decode(value)
        except (DecodeError, UnicodeError):
            return None
        self._entries[name] = stamp, unpacked
        return unpacked

    def outdated(self, name: str) -> T | None:
        """The last value that is unpacked, whatever its inputs. A new one may share its pieces."""
        value = self._entries.get(name, (None, None))[1]
        return None if isinstance(value, Raw) else value

    def keep(self, name: str, stamp: bytes, value: T) -> None:
        self.unsaved.setdefault(name, self._entries.get(name))
        self._entries[name] = stamp, value

    def forget_unsaved(self) -> None:
        while self.unsaved:
            name, saved = self.unsaved.popitem()
            self._forget(name)
            if saved:
                self._entries[name] = saved

    def clear(self) -> None:
        self.unsaved.clear()
        for name in self._entries:
            self._forget(name)

    def _forget(self, name: str) -> None:
        self._entries[name] = _NO_INPUTS, self._entries[name][1]

    def save(self, note: Note | None = None) -> None:
        """A few changes in a large class are quicker to work out again than all is to write."""
        if self.unsaved and len(self.unsaved) >= _WORTH_SAVING * len(self._entries):
            write_file(self._path, msgpack.encode((self._version, note, self._entries)))
            self.unsaved.clear()
