"""Notice LaTeX that was written in a Python string that is not raw."""

import re

from quizgen.model.math_spans import in_math

# What becomes of `\beta`, `\frac`, `\rho` and `\theta`. A tab that starts a line is indentation.
_CONTROL = re.compile(
    r"(?:[\a\b\f\v]|\r(?=[a-z])|(?<![\n\t])\t(?=heta|imes|ext|au\b|ilde|frac|op?\b))[a-z]*"
)
_NEWLINE = re.compile(r"\n(?:u|eq|abla)(?![A-Za-z])")


def lost_backslash(text: str, *, as_typed: bool = False) -> str | None:
    r"""What to tell the author, if anything. Only the indentation `as_typed` gives `\nu` away."""
    newlines = _NEWLINE.finditer(text) if as_typed else ()
    suspects = (each for each in newlines if all(in_math(text, [each.start()])))
    found = _CONTROL.search(text) or next(suspects, None)
    return (
        f'Python has read {found[0]!r} as an escape. Use a raw string, r"...".' if found else None
    )
