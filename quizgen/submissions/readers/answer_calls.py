"""Checking a notebook's calls of `answer` against what they printed. Nothing is run."""

import re
from collections.abc import Iterator, Mapping

from quizgen.model.submission import Doubt, Response
from quizgen.render.notebook.seals import ANSWER
from quizgen.submissions.labels import LABEL, tidy_label

_STRING_OR_COMMENT = re.compile(
    r"""#.*|(?P<raw>\b[rR])?(?P<quote>"{3}|'{3}|["'])(?:\\.|[^\\\n])*?(?:(?P=quote)|\\?$)""", re.M
)
_CALL = re.compile(
    rf"""(?<![\w.`])(?:answer\(\s*(?:label\s*=\s*)?(?:["'](?P<label>[^"'\n]{{1,20}})["']\s*,?)?"""
    rf"""|print\(\s*f?["']{ANSWER} (?P<printed>{LABEL}):)(?=(?P<rest>.{{0,300}}))""",
    re.IGNORECASE,
)
_LITERAL = re.compile(r"""\s*(?:(?P<number>-?\d+(?:\.\d+)?)|(["'])(?P<text>[^"'\\]*)\2)\s*\)""")
_WHOLE_CALL = re.compile(r"^answer\([^#;\n]*\)[ \t]*$", re.MULTILINE)
_PROGRESS = re.compile(r"""^print\((["'])(?:done|ok|finished)[.!]?\1\)$""", re.MULTILINE | re.I)

NOT_RUN = Doubt("not_run", "A call that gives an answer has no saved output.")
_STALE = Doubt("not_run", "The call was changed after it last ran, so its output differs.")
_CARET = Doubt("caret", "The code uses ^, which in Python is not a power: 10^2 is 8.")
_BACKSLASH = Doubt("backslash", "The call has a backslash, which Python may have changed.")


def without_calls(code: str) -> str:
    """The code that may answer some other part. A call says which part it is for."""
    return _PROGRESS.sub("", _WHOLE_CALL.sub("", code)).strip()


def doubted_calls(source: str, printed: Mapping[str, list[str]]) -> Iterator[Response]:
    """A doubt for each call whose output is missing or may not be what the student meant.

    Where a call's label is computed, the doubt has none.
    """
    if ANSWER.lower() not in source.lower():
        return
    tokens = list(_STRING_OR_COMMENT.finditer(source))
    source = _STRING_OR_COMMENT.sub(lambda token: token[0] if token["quote"] else "", source)
    caret = "^" in _STRING_OR_COMMENT.sub("", source)
    escapes = {token[0] for token in tokens if token["quote"] and not token["raw"]}
    backslash = any("\\" in string.replace('\\n"', "").replace("\\n'", "") for string in escapes)
    for call in _CALL.finditer(source):
        label = tidy_label(call["label"] or call["printed"] or "")
        if not label:
            if not printed and not source.endswith("def ", 0, call.start()):
                yield Response("", "", NOT_RUN)
        elif label not in printed:
            if not re.match(r"\s*(None|\.\.\.|\"\"|'')?\s*\)", call["rest"]):
                yield Response(label, (call[0] + call["rest"]).strip(), NOT_RUN)
        elif caret or backslash:
            yield Response(label, "", _CARET if caret else _BACKSLASH)
        elif (literal := _LITERAL.match(call["rest"])) and not _agrees(literal, printed[label]):
            yield Response(label, literal["number"] or literal["text"], _STALE)


def _agrees(literal: re.Match[str], printed: list[str]) -> bool:
    if number := literal["number"]:
        return number in printed or f"{float(number):.12g}" in printed
    return " ".join(literal["text"].split()) in printed
