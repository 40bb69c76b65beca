"""A page's style and its script, each in one piece, since a whole class fetches them at once."""

import re
from functools import cache

from flask import Response, abort

from quizgen.shipped import TEMPLATES

_IMPORT = re.compile(r'^import .* from "\./(\w+\.js)";\n', re.MULTILINE)
_STYLES = "base.css", "math-font.css", "site/site.css"
_SCRIPTS = "paper.js", "receipt.js", "practice.js", "live.js", "scrolling.js"


def bundle(version: str, name: str) -> Response:
    """The version in its address changes with quizgen, so a browser may keep it for good."""
    if name != "site.css" and name not in _SCRIPTS:
        abort(404)
    kind = "text/javascript" if name in _SCRIPTS else "text/css"
    headers = {"Cache-Control": "max-age=31536000, immutable"}
    return Response(_joined(name), mimetype=kind, headers=headers)


@cache
def _joined(name: str) -> bytes:
    """Joined modules share their top-level names, which must therefore differ."""
    files = [f"site/{each}" for each in _with_imports(name)] if name in _SCRIPTS else _STYLES
    return _IMPORT.sub("", "\n".join(map(_text, files))).encode()


def _with_imports(script: str) -> list[str]:
    imported = _IMPORT.findall(_text(f"site/{script}"))
    return [*dict.fromkeys(each for name in imported for each in _with_imports(name)), script]


def _text(file: str) -> str:
    return (TEMPLATES / file).read_text(encoding="utf-8")
