"""Finding the math in Markdown."""

import re
from collections.abc import Callable

# Inline math may hold `\text{if $x$}`, and never runs past the end of a paragraph.
_INLINE = r"(?:\\(?:text[a-z]*|mbox)\{(?:[^{}]|\{[^{}]*\})*\}|\\.|(?!\n[ \t]*\n)[^$`\\])++"
_SPAN = re.compile(
    rf"""
      (?P<fence>```+|~~~+).*?(?P=fence)
    | (?P<ticks>`+)(?:(?!\n[ \t]*\n).)+?(?P=ticks)
    | \$\$(?P<display>(?:\\.|[^\\])+?)\$\$
    | \\\[(?P<bracketed>(?:\\.|[^\\])+?)\\\]
    | (?P<environment>\\begin\{{(?P<name>(?:equation|align|gather|multline|eqnarray)\*?)\}}
        .*?\\end\{{(?P=name)\}})
    | \\\((?P<parenthesized>(?:\\.|[^\\])+?)\\\)
    | \$(?=\d)(?P<numeric>{_INLINE})(?<!\s)\$(?!\d)  # but "$5 or $10" is money
    | \$(?!\d)(?P<inline>{_INLINE})\$
    | \\.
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


def replace_math(markdown: str, replace: Callable[[str, bool], str]) -> str:
    """Put `replace(latex, display)` in the place of each formula. Code is left alone."""

    def visit(match: re.Match[str]) -> str:
        group = match.lastgroup or ""
        if group not in _IS_DISPLAY:
            return match[0]
        latex = match[group].strip()
        if (len(latex) - len(latex.rstrip("\\"))) % 2:
            latex += " {}"  # The stripped space was that of a final `\ `.
        return replace(latex, _IS_DISPLAY[group])

    return _SPAN.sub(visit, markdown)
