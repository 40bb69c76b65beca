"""Authors' images, named by their content.

A recorded text says `![words](image:NAME)`, so thousands of papers share one copy. The bytes become
known to the process when an exercise is drawn, or when a paper is read from the records. As a name
is a hash, it means the same in every course.
"""

import base64
import hashlib
import re

from quizgen.model.errors import QuizgenError

MEDIA_TYPES = {"png": "image/png", "jpg": "image/jpeg", "svg": "image/svg+xml"}
ADDRESS = re.compile(r"image:([0-9a-f]{24}\.(?:png|jpg|svg))")
LINK = re.compile(rf"!\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\({ADDRESS.pattern}\)")

_known: dict[str, bytes] = {}


def remember(content: bytes, suffix: str) -> str:
    """The image's name."""
    name = f"{hashlib.sha256(content).hexdigest()[:24]}.{suffix}"
    _known[name] = content
    return name


def is_known(name: str) -> bool:
    return name in _known


def content_of(name: str) -> bytes:
    if name not in _known:
        raise QuizgenError(f"The image {name} is not in the records.")
    return _known[name]


def data_uri(name: str) -> str:
    media = MEDIA_TYPES[name.rpartition(".")[2]]
    return f"data:{media};base64,{base64.b64encode(content_of(name)).decode()}"
