"""Reading text, and writing files so that a kill never leaves half of one."""

import hashlib
import math
import os
import re
import threading
from pathlib import Path

from quizgen.model.errors import QuizgenError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_PLAIN_NAME = re.compile(r"[A-Za-z0-9_][\w.@+-]{0,79}(?<!\.)")
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def decode(data: bytes, source: str) -> str:
    """The text of a file that a person saved, without its byte order mark."""
    import charset_normalizer

    matches = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    # Our order, not its guess: it takes short UTF-8 such as "θ^{2}" for cp1252.
    match = min(matches, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    if match is None:
        raise QuizgenError(f"{source}: this is not a text file. Save it as UTF-8 text.")
    return str(match)


def file_stem(student_id: str) -> str:
    """The id itself if it is safe as a file name, or else a safe and unique stand-in."""
    if _PLAIN_NAME.fullmatch(student_id) and not WINDOWS_DEVICE.fullmatch(student_id):
        return student_id
    digest = hashlib.sha256(student_id.encode()).hexdigest()[:8]
    return re.sub(r"\W", "_", student_id)[:40] + "-" + digest


def write_file(path: Path, content: bytes | str) -> None:
    """Replace the file in one step."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}-{threading.get_ident()}.tmp")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
