"""The files in folders and zips. Nothing is ever extracted under its own name."""

import io
import os
import re
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

from quizgen.model.errors import QuizgenError
from quizgen.submissions.labels import storable

MAX_FILE_MB = 100
MAX_ZIP_MB = 4000
MAX_ZIP_FILES = 20_000
_MB = 2**20
_CLUTTER = re.compile(
    r"__MACOSX|__pycache__|\.(ipynb_checkpoints|git|gitignore|venv|DS_Store)|Thumbs\.db|desktop\.ini"
    r"|(\._|~\$|\.~lock).*"
)


@dataclass(frozen=True)
class FoundFile:
    source: str
    names: tuple[str, ...]
    """Its folders and zips, from the outermost that may tell whose it is, and its own name."""
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    """For a file of any size. Raises `QuizgenError`, and works only until the walk moves on."""
    size: int
    fingerprint: str
    """Tells it from other files if it cannot be read."""
    named: bool = False
    """Whether the user named this very file."""

    def read(self) -> bytes:
        if self.size > MAX_FILE_MB * _MB:
            raise QuizgenError(f"a file may have at most {MAX_FILE_MB} MB.", self.source)
        with self.open() as stream:
            return stream.read()


def walk(paths: Sequence[Path]) -> Iterator[FoundFile]:
    for root in paths:
        whole = Path(os.path.normpath(root.absolute()))
        if not root.is_dir():
            yield from _on_disk(root, (whole.parent.name, whole.name), named=True)
            continue
        for path in _files(root, set()):
            yield from _on_disk(path, (whole.name, *path.relative_to(root).parts), named=False)


def _files(folder: Path, seen: set[Path]) -> Iterator[Path]:
    if folder.resolve() in seen:  # A link leads back here.
        return
    seen.add(folder.resolve())
    try:
        paths = sorted(folder.iterdir())
    except OSError:
        yield folder  # Reading it gives the reason.
        return
    for path in paths:
        if not _CLUTTER.fullmatch(path.name):
            yield from _files(path, seen) if path.is_dir() else [path]


def _on_disk(path: Path, names: tuple[str, ...], named: bool) -> Iterator[FoundFile]:
    source = storable(str(path))
    size = path.stat().st_size if path.is_file() else 0

    def opened() -> IO[bytes]:
        if not named and not path.is_file():  # A pipe would keep us waiting for ever.
            raise QuizgenError("it cannot be opened as a file.", source)
        try:
            return path.open("rb")
        except OSError as error:
            raise QuizgenError(f"it cannot be opened: {error.strerror}.", source) from None

    entry = FoundFile(source, tuple(map(storable, names)), opened, size, str(size), named)
    yield from _unzipped(entry, path) if path.suffix.lower() == ".zip" and size else [entry]


def _unzipped(entry: FoundFile, path: Path | None = None) -> Iterator[FoundFile]:
    """The files in a zip on disk or, with no path, in a student's zip within one."""
    limit = MAX_ZIP_MB if path else MAX_FILE_MB
    try:
        archive = zipfile.ZipFile(path or io.BytesIO(entry.read()))
    except QuizgenError:
        yield entry
        return
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        yield _refused(entry, "the zip is damaged or cut short. Download it again.")
        return
    with archive:
        members = archive.infolist()
        if len(members) > MAX_ZIP_FILES or sum(m.file_size for m in members) > limit * _MB:
            most = f"{MAX_ZIP_FILES:,} files and {limit:,} MB"
            yield _refused(entry, f"a zip may unpack to at most {most}. Split it.")
            return
        files = [(names, member) for member in members if (names := _names(member))]
        if not files:
            yield _refused(entry, "the zip is empty.")
        for names, member in sorted(files, key=lambda file: file[0]):
            source = "/".join([entry.source, *names])
            opened, size = partial(_member, archive, member, source), member.file_size
            inner = FoundFile(source, entry.names + names, opened, size, f"{size} {member.CRC}")
            yield from _unzipped(inner) if path and source.lower().endswith(".zip") else [inner]


def _names(member: zipfile.ZipInfo) -> tuple[str, ...]:
    """The member's folders and name; nothing for a folder or clutter."""
    name = member.filename
    if not member.flag_bits & 0x800:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
            name = name.encode("cp437").decode()
    names = tuple(re.split(r"[/\\]", name))
    return () if not names[-1] or any(map(_CLUTTER.fullmatch, names)) else names


@contextmanager
def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, source: str) -> Iterator[IO[bytes]]:
    """A copy in memory or, if it is large, in a file with no name."""
    with tempfile.SpooledTemporaryFile(20 * _MB) as copy:
        try:
            with archive.open(member) as stream:
                shutil.copyfileobj(stream, copy)
        except Exception:  # Each way of compressing has its own errors.
            raise QuizgenError("it is damaged, or locked with a password.", source) from None
        copy.seek(0)
        yield copy


def _refused(entry: FoundFile, why: str) -> FoundFile:
    def opened() -> IO[bytes]:
        raise QuizgenError(why, entry.source)

    return replace(entry, open=opened, size=0)
