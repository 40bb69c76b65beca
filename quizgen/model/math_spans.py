"""Finding the math in Markdown."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

# Inline math may hold `\text{if $x$}`, and never runs past the end of a paragraph.
_INLINE = r"(?:\\(?:text[a-z]*|mbox)\{(?:[^{}]|\{[^{}]*\})*\}|\\.|(?!\n[ \t]*\n)[^$`\\])++"
_SPAN = re.compile(
    rf"""
    (?=[`~$\\]) (?:  # Plain text is passed over without trying each form.
      (?P<fence>```+|~~~+).*?(?P=fence)
    | (?P<ticks>`+)(?:(?!\n[ \t]*\n).)+?(?P=ticks)
    | \$\$(?P<display>(?:\\.|[^\\])+?)\$\$
    | \\\[(?P<bracketed>(?:\\[^[]|[^\\])+?)\\\]
    | (?P<environment>\\begin\{{(?P<name>(?:equation|align|gather|multline|eqnarray)\*?)\}}
        .*?\\end\{{(?P=name)\}})
    | \\\((?P<parenthesized>(?:\\[^(]|[^\\])+?)\\\)
    | \$(?=\d)(?P<numeric>{_INLINE})(?<!\s)\$(?!\d)  # but "$5 or $10" is money
    | \$(?!\d)(?P<inline>{_INLINE})\$
    | \\.
    )
    """,
    re.VERBOSE | re.DOTALL,
)
_IS_DISPLAY = {
    "display": True,
    "bracketed": True,
    "environment": True,
    "parenthesized": False,
    "numeric": False,
    "inline": False,
}


class Span(NamedTuple):
    """A formula. Its start and end take in the delimiters, and its LaTeX does not."""

    start: int
    end: int
    latex: str
    display: bool


def find_math(markdown: str) -> Iterator[Span]:
    """Each formula in turn. Code is passed over."""
    for match in _SPAN.finditer(markdown):
        if (group := match.lastgroup or "") in _IS_DISPLAY:
            latex = match[group].strip()
            if (len(latex) - len(latex.rstrip("\\"))) % 2:
                latex += " {}"  # The stripped space was that of a final `\ `.
            yield Span(*match.span(), latex, _IS_DISPLAY[group])


def in_math(markdown: str, positions: Iterable[int]) -> list[bool]:
    """Whether each position lies in a formula."""
    spans = list(find_math(markdown))
    return [any(span.start <= at < span.end for span in spans) for at in positions]


def text_and_math(markdown: str) -> Iterator[tuple[str, Span | None]]:
    """Each stretch of text, with the formula that follows it."""
    end = 0
    for span in find_math(markdown):
        yield markdown[end : span.start], span
        end = span.end
    yield markdown[end:], None


def replace_math(markdown: str, replace: Callable[[str, bool], str]) -> str:
    """Put `replace(latex, display)` in the place of each formula."""
    return "".join(
        text + replace(span.latex, span.display) if span else text
        for text, span in text_and_math(markdown)
    )
