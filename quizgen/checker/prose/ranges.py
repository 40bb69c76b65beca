"""A formula's range said in words, put into the notation: `x/8 on (0, 4)`."""

import re
from collections.abc import Iterable

_END = r"(?:[^,()\[\]]|\([^()]*\))+"
_LEAD = (
    r"(?:(?<=\s)(?:on|over)(?: the (?:interval|range))?"
    r"|(?<=\s)(?:with )?(?:support|range)(?: is|:)?|(?<=\s)with|(?<=,))"
)
_INTERVAL = rf"[(\[]{_END},{_END}[)\]]"
_LAST = r"(?=\s*(?:$|[,;.]|and\b))"
_UNNAMED = re.compile(rf"{_LEAD}(?<!,) ?(?P<range>{_INTERVAL}){_LAST}")
_NAMED = re.compile(
    rf"{_LEAD} ?(?P<range>\\?\w+ ?(?:∈|\\in\b| in\b) ?{_INTERVAL}"
    rf"|(?<=[a-z:] )[^\s,;<>≤]+ ?[<>≤][^,;]*?){_LAST}"
)
_HINT = re.compile(",|on|over|support|range|with|otherwise|elsewhere")
_TYPESET = re.compile(r" ?\\text\{ ?(on|over) ?\} ?")
_ELSEWHERE = re.compile(r"(?<=[\w)\]∞])(?:,? and|,) (?=0 (?:otherwise|elsewhere)\W*$)")


def with_range(text: str, variables: Iterable[str]) -> list[str]:
    """The text with `for x in ...` as its range, for each variable that may be meant."""
    if not _HINT.search(text):
        return []
    typed, text = text, _ELSEWHERE.sub("; ", _TYPESET.sub(r" \1 ", text))
    unranged = [text] if text != typed else []
    if match := _UNNAMED.search(text):
        ends = re.findall(r"[A-Za-z]\w*", match["range"])
        conditions = [f"{name} in {match['range']}" for name in variables if name not in ends]
    elif match := _NAMED.search(text):
        conditions = [match["range"]]
    else:
        return unranged
    formula, rest = text[: match.start()].rstrip(",; "), text[match.end() :]
    if not formula or re.search(r"\b(?:for|if|when|where)\b", formula):
        return unranged
    return [f"{formula} for {condition}{rest}" for condition in conditions]
