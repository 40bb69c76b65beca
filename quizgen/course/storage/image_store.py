"""The images that papers show, each recorded once for the course, as an entry of no quiz."""

import base64
import re

from quizgen.course.storage.database import Database
from quizgen.model import images

_ADDRESS = re.compile(images.ADDRESS.pattern.encode())
_FIND = "SELECT {} FROM entries WHERE quiz = '' AND kind = ?"


def _names(stored: bytes) -> list[str]:
    return sorted({name.decode() for name in _ADDRESS.findall(stored)})


def keep_images(database: Database, stored: bytes, now: str) -> None:
    """Record the images that the JSON of a paper or an edition names."""
    for name in filter(images.is_known, _names(stored)):
        if not database.run(_FIND.format("1"), f"image {name}"):
            body = f'"{base64.b64encode(images.content_of(name)).decode()}"'
            database.run(
                "INSERT INTO entries VALUES (NULL, ?, '', ?, 0, ?)", now, f"image {name}", body
            )


def recall_images(database: Database, stored: bytes) -> None:
    """Make the images that the JSON of a paper or an edition names ready to be shown."""
    for name in _names(stored):
        if not images.is_known(name):
            for (body,) in database.run(_FIND.format("body"), f"image {name}"):
                images.remember(base64.b64decode(body.strip('"')), name.rpartition(".")[2])
