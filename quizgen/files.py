"""Reading text, and writing files so that a kill never leaves half of one."""

import hashlib
import logging
import os
import re
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from quizgen.model.errors import QuizgenError

_ENCODINGS = ("utf-8", "utf-16le", "utf-16be", "cp1252")
_PLAIN_NAME = re.compile(r"[A-Za-z0-9_][\w.@+-]{0,79}(?<!\.)")
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # Our own error says what it would.


class Decoded(NamedTuple):
    text: str
    encoding: str
    byte_order_mark: bytes


def decode(data: bytes, source: str) -> Decoded:
    """The text of a file that a person saved, and how it was saved."""
    from bs4 import UnicodeDammit

    read = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    text, encoding = read.unicode_markup or "", read.original_encoding or ""
    if encoding not in _ENCODINGS or (text and read.contains_replacement_characters):
        raise QuizgenError("this is not a text file. Save it as UTF-8 text.", source)
    return Decoded(text, encoding, data[: len(data) - len(read.markup)])


def file_stem(student_id: str) -> str:
    """The id itself if it is safe as a file name, or else a safe and unique stand-in."""
    if _PLAIN_NAME.fullmatch(student_id) and not WINDOWS_DEVICE.fullmatch(student_id):
        return student_id
    digest = hashlib.sha256(student_id.encode()).hexdigest()[:8]
    return re.sub(r"\W", "_", student_id)[:40] + "-" + digest


def write_file(path: Path, content: bytes | bytearray | str) -> None:
    """Replace the file in one step."""
    if not path.parent.is_dir():
        path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}-{threading.get_ident()}.tmp")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def force_to_disk(path: Path) -> None:
    """Return once this file, or the names in this folder, would outlive a power cut."""
    if (folder := path.is_dir()) and os.name != "posix":
        return
    descriptor = os.open(path, os.O_RDONLY if folder else os.O_RDWR)
    try:
        os.fsync(descriptor)
        if sys.platform == "darwin":  # There, `fsync` leaves it in the drive's cache.
            import fcntl

            with suppress(OSError):  # Not every file system has this.
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)
