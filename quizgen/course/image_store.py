"""The images that papers show, each recorded once for the whole course."""

import base64
import re

from quizgen.course.database import Database
from quizgen.model import images

_ADDRESS = re.compile(images.ADDRESS.pattern.encode())
_FIND = "SELECT {} FROM entries WHERE quiz = '' AND kind = ?"


def _names(paper: bytes) -> list[str]:
    return sorted({name.decode() for name in _ADDRESS.findall(paper)})


def keep_images(database: Database, paper: bytes, now: str) -> None:
    """Record the images that a paper's JSON names. Each is an entry that belongs to no quiz."""
    for name in filter(images.is_known, _names(paper)):
        if not database.run(_FIND.format("1"), f"image {name}"):
            body = f'"{base64.b64encode(images.content_of(name)).decode()}"'
            database.run(
                "INSERT INTO entries VALUES (NULL, ?, '', ?, 0, ?)", now, f"image {name}", body
            )


def recall_images(database: Database, paper: bytes) -> None:
    """Make the images that a paper's JSON names ready to be shown."""
    for name in _names(paper):
        if not images.is_known(name):
            for (body,) in database.run(_FIND.format("body"), f"image {name}"):
                images.remember(base64.b64decode(body.strip('"')), name.rpartition(".")[2])
