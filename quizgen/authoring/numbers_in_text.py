"""Fit a printed number into the text around it, so that it means what the author wrote."""

import re

from quizgen.authoring.numerals import Numeral

_BINARY_SIGN = re.compile(r"([+-])\s*$")
# Where a new expression starts, a minus sign needs no brackets.
_START = re.compile(
    r"(?:^|[$=<>(\[{,;:&|^_~]|\\[ \\]|\\(?:[lg]eq?|neq?|approx|sim|equiv|propto|to|in|mid|q?quad"
    r"|iff|implies|mapsto|[lL]eftarrow|[rR]ightarrow|lfloor|lceil|lvert|langle|[lg]eqslant)"
    r"|\\text\{[^{}]*\})\s*$"
)
_AFTER_DIGIT = re.compile(r"(?<![_^])\d\s*$")
_RAISED = re.compile(r"\s*[\^!]")
_PLAIN = re.compile(r"[\d.]*")
_LOOK_BACK = 40


def in_text(before: str, number: Numeral, after: str) -> str:
    """The text `before`, with the number appended."""
    printed = str(number)
    if after.startswith((".", ")")) and before.endswith("\n") and not before.endswith("\n\n"):
        # At the start of a wrapped line, Markdown would take "1." for the start of a list.
        before = before[:-1] + " "
    return before + (printed if _PLAIN.fullmatch(printed) else f"${printed}$")


def in_math(before: str, number: Numeral, after: str, *, follows_number: bool) -> str:
    """The text `before`, with the number appended."""
    head, tail = before[:-_LOOK_BACK], before[-_LOOK_BACK:]
    bracketed = rf"\left({number}\right)" if number.compound else f"({number})"
    if _RAISED.match(after) and (number.negative or number.compound):
        return f"{before}{{{bracketed}}}"
    if number.negative and not _START.search(tail):
        sign = _BINARY_SIGN.search(tail)
        if sign and not _START.search(tail[: sign.start()]):
            flipped = "+" if sign[1] == "-" else "-"
            return f"{head}{tail[: sign.start()]}{flipped} {{{number.body}}}"
        return f"{before}{{{bracketed if number.body else '(-1)'}}}"
    if number.body and (follows_number or _AFTER_DIGIT.search(tail)):
        return rf"{before} \cdot {{{number}}}"
    return f"{before}{{{number}}}"
