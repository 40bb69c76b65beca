"""Numbers as people group and space them."""

import re
import unicodedata

_GAP = r"[ '’_]"
# Each has a single reading. A lone 1,234 has two, and is left to `comma_readings`.
_GROUPED = re.compile(
    rf"""(?P<before>(?:.*[=≈:])?\s*[-+−]?)(?:
        (?P<whole>[1-9]\d{{0,2}}(?:{_GAP}\d{{3}})+|\d+(?=[.,]\d{{3}}{_GAP}))
          (?:[.,](?P<part>(?:\d{{3}}{_GAP})*\d+))?
      | (?P<dotted>[1-9]\d{{0,2}}(?:(?:\.\d{{3}})+(?=,)|(?:\.\d{{3}}){{2,}}))(?:,(?P<comma>\d+))?
      | (?P<indian>[1-9]\d?(?:,\d\d)+,\d{{3}})(?:\.(?P<point>\d+))?
    )(?P<after>\s*%?\.?\s*)""",
    re.VERBOSE,
)
_MAY_BE_GROUPED = re.compile(r"\d(?:[ '’_]|[.,]\d+[.,])\d")
_UNUSUAL = re.compile(r"[\u00a0\u2000-\u200a\u202f\uff01-\uff5e\u3000]|\\[, ](?<=\d..)(?=\d)")
# A number with another form of it in brackets, which by the rules multiplies it.
ASIDE = re.compile(r"(.*\d%?) \((\d+(?:/| choose )\d+|[\d.]+%|(?<=\d \()\d*\.\d+)\)\s*")
_MAY_READ_OTHERWISE = re.compile(
    r"\d[\s*×]*[eE·]|10\s*[-+−–‐\d]|\d[ -]+\d+/|\d(?: -0|\^\(?[-−]|⁻|[.,]\d*\()|e[-−–(]| : |^\s*- "
    r"|\d!| / |\^[-−]1/|[²³)]\.|[=≈x]\s*\d+\s*$| \(\d|^\s*\(?[a-h]\) |[2²]\}?\s*="
)
_EXPONENT = r"\s*[({]?([-+−–]?)(\d+)[)}]?\s*$"
_ORDINARY = [
    (re.compile(pattern), meant)
    for pattern, meant in {
        r"(?<=\d)\s*\*?\s*[eE]\s*([-+−–]?)\s*(\d+)": r"*10^(\1\2)",
        r"(?<=\d)\s*(?:[xX×*·⋅]|\\times|\\cdot)\s*10\s*([-+−–‐]?)\s*(\d+)": r"*10^(\1\2)",
        rf"(?<=\d)\s*[*×]?\s*(?:[eE]\^?|EE|exp){_EXPONENT}": r"*10^(\1\2)",
        rf"(?<=\d)(?<![\^/]\d)\^{_EXPONENT}": r"*10^(\1\2)",
        r"(?<=\d)\s*\(10\s*([-−–])(\d+)\)\s*$": r"*10^(\1\2)",
        r"(?<=\d)(?=⁻)": "*10",
        r"(?<=\d) -0(\d)\s*$": r"*10^(-\1)",  # a calculator's display
        r"(\d[.,]\d*)\((\d+)\)\s*$": r"\1\2\2\2\2\2\2",  # digits that recur
        r"(?<![A-Za-z]{2})(?!(?<=\d)e-\d)e[-−–]([\w/.]+)": r"e^(-\1)",  # a lost superscript
        r"(?<![A-Za-z]{2})e\(": "e^(",
        r"^([^:=]+) : ([^:=]+)$": r"(\1)/(\2)",
        r"^\s*(?:-|\(?[a-h]\)) ": "",  # a bullet, or the part's letter
        r"^[^=+*/-]*(?:bar|overline|[\u0304\u0305¯])[^=+*/-]*=": "",  # Xbar^2 meant as a label
        r"^([^!]*\d(?:\d|\.\d+))!\s*$": r"\1",  # an exclamation
        r"(?<=[²³)])\.(?=[\d(])|(?<=\d)\.(?=10\s*\^)": "*",
        r"(?<=[\d%\]]) \(\d[^A-Za-wyz]*\)\s*$": "",  # working, or a matrix's size
        r"^.*(?:\.\d+\s*=|≈|\\approx)\s*(\d+)\s*$": r"\1",  # rounded up to a whole number
        r"([^\s=]+) / ([^\s=]+)": r"(\1)/(\2)",  # spaces in place of brackets
        r"^(\S+) (\S+) / (\S+) (\S+)$": r"[[\1, \2], [\3, \4]]",
        r"\^([-−]1/[2-9])(?!\d)": r"^(\1)",
        r"^\s*10\s*[-−–](\d+)\s*$": r"10^(-\1)",
        r"^\s*([-−]?)(\d+)[ -]+(\d+/\d+)\s*$": r"\1(\2+\3)",
        r"^\s*([-−]?\d+)·(\d+)\s*$": r"\1.\2",
    }.items()
]


def visible(text: str) -> str:
    """The text without invisible marks, and with ordinary spaces and signs for wide ones."""
    if not text.isascii():
        text = "".join(sign for sign in text if unicodedata.category(sign) != "Cf")
    elif "\\" not in text:
        return text
    return _UNUSUAL.sub(lambda m: " " if m[0][1:] else unicodedata.normalize("NFKC", m[0]), text)


def ungrouped(text: str) -> str:
    """A lone number without the marks that group its digits; any other text as it is."""
    match = _MAY_BE_GROUPED.search(text) and _GROUPED.fullmatch(text)
    if not match:
        return text
    whole = re.sub(r"\D", "", match["whole"] or match["dotted"] or match["indian"])
    part = re.sub(r"\D", "", match["part"] or match["comma"] or match["point"] or "")
    return f"{match['before']}{whole}{'.' * bool(part)}{part}{match['after']}"


def read_otherwise(text: str) -> list[str]:
    """What `6.4 E-3` or `7.3x10-4` ordinarily means, where the rules read something else."""
    if not _MAY_READ_OTHERWISE.search(text):
        return []
    found = (pattern.sub(meant, text) for pattern, meant in _ORDINARY if pattern.search(text))
    return [other for other in found if other != text]
