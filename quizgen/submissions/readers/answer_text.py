"""From the Markdown after a label to the answer that the checker is given."""

import re
from collections.abc import Sequence

from quizgen.model.submission import Doubt, Response
from quizgen.submissions.labels import MAX_ANSWER
from quizgen.submissions.readers.lines import unfinished

_IMAGE = re.compile(r"!\[[^\]\n]{0,300}\]\((?:attachment|data|https?):[^()]*\)|<img\b[^<>]*>")
_IMAGE_FILE = re.compile(r"!\[[^\]\n]{0,300}\]\([^)\n]{0,300}\.(?:png|jpe?g|gif|heic|svg)\)", re.I)
_WRAPPED = re.compile(
    r"```(?:\w*\n)?(?P<fenced>[^`]*)```|`(?P<code>[^`]*)`|\*\*(?P<bold>.+)\*\*"
    r"|\*(?P<italic>[^*]+)\*|<(?P<tag>b|i|u|em|strong|code)>(?P<tagged>[^<]*)</(?P=tag)>",
    re.DOTALL,
)
# A rule between answers, a line break, or a comment with which an export opens the next cell.
_FILLER = re.compile(r"^ *(?:([-=_*])\1{2,}|# ?(?:%%|In ?\[).*) *$|<br ?/?> *$", re.MULTILINE)

_EMPHASIS = re.compile("</?(em|strong)>")

_STARS = Doubt("emphasis", "Part of it is in bold or italics, which may have been * or ** signs.")
_PICTURE = Doubt("image", "The answer has a picture in it. See the file.")
_SEVERAL_LINES = Doubt("several_lines", "There is more than one line, so the answer is unclear.")


def typed_response(label: str, typed: str, kind: str, further: Sequence[str] = ()) -> Response:
    """The response under a label. A proof goes on in the `further` cells."""
    whole = "\n\n".join([typed, *further]) if kind == "written" else typed
    text = without_images(whole)
    if text != whole:
        return Response(label, text.strip(), _PICTURE)
    if len(text) > MAX_ANSWER:
        return Response(label, text)  # `settle` cuts it and says so.
    text = _FILLER.sub("", text).strip()
    if kind == "written":
        return Response(label, text)
    if kind == "table" and not _EMPHASIS.search(text):  # Its lines are its rows.
        return Response(label, unwrapped(text))
    if kind == "table":  # The checker tells its lines apart.
        return Response(label, unwrapped(text))
    lines = _joined(unwrapped(text))
    if _EMPHASIS.search(joined := "\n".join(lines)):
        stars = _EMPHASIS.sub(lambda tag: "*" if tag[1] == "em" else "**", joined)
        return Response(label, stars, _STARS)
    doubtful = len(lines) > 1 and kind != "matrix"
    return Response(label, "\n".join(lines), _SEVERAL_LINES if doubtful else None)


def without_images(text: str) -> str:
    return _IMAGE_FILE.sub("[picture]", _IMAGE.sub("[picture]", text))


def unwrapped(text: str) -> str:
    """The text without bold, italic or code marks around the whole of it."""
    text = text.strip()
    while found := _WRAPPED.fullmatch(text):
        text = found[found.lastgroup or 0].strip()
    return text


def _joined(text: str) -> list[str]:
    """The lines, with those that only carry a formula on joined to the one before."""
    lines: list[str] = []
    for count, line in enumerate(filter(None, map(str.strip, text.splitlines()))):
        if lines and count < 50 and (unfinished(lines[-1]) or line.startswith(("=", "≈"))):
            # An array is printed a row to a line, with no comma between them.
            lines[-1] += ("\n" if lines[-1].endswith("]") else " ") + line
        else:
            lines.append(line)
    return lines
