"""Answers said in words, put into the notation: `twice the sample mean`, `3 out of 8`."""

import re

from quizgen.checker.prose.pieces import Setting

_STATISTICS = {
    "mean|average|avg": "mean({})",
    "variance": "var({})",
    "standard deviation|sd": "sd({})",
    "median": "median({})",
    "maximum|max|largest|biggest|greatest|highest": "max({})",
    "minimum|min|smallest|lowest": "min({})",
    "sum|total": "sum({})",
    "product": "prod({})",
}
_OF_EACH = {
    "squares?|squared": "{}^2",
    "logs?|logarithms?": "log({})",
    "absolute values?|absolute": "abs({})",
    "reciprocals": "1/{}",
}
_ORDERED = {"first|1st": "min({})", "last|n-?th": "max({})"}
_ITEMS = r"observations?|observed values?|data(?: points?| values?)?|sample(?: values?)?|values?"
_ENDS = r"(?=\s*(?:$|[,;)/*]|(?:and|over|divided|times)\b))"
_OPENS = re.compile(r"(?i)(?:^|[^a-z\s]|\b(?:and|times|over|by|twice|double|half|of))\s*$")
_IN_REMARK = re.compile(r"[^\s+\-−*/^×·=,(]\s+\($")  # xbar (the sample mean)
_BOTH = re.compile(r"(?i)^(\s*)both (?=.* and )")
_TERM = r"(?:[^\s,;=+\-−()]|\([^()]*\))+"
_SIMPLE = r"(?:[^\s,;=+\-−()/]|\((?:[^()]|\([^()]*\))*\))+"
_ARITHMETIC = [
    (re.compile(rf"(?i)((?:.*[=≈])?\s*){pattern}\s*"), written)
    for pattern, written in {
        rf"(?:twice|double|two times) ({_TERM})": r"\1 2*(\2)",
        rf"(?:one )?half (?:of )?({_TERM})": r"\1 (\2)/2",
        rf"(?:negative|minus) ((?=[\d.]){_TERM})": r"\1 -(\2)",
        rf"(?:(?:the )?reciprocal of|one over) ({_SIMPLE})": r"\1 1/(\2)",
        rf"({_SIMPLE}) (?:over|divided by) ({_SIMPLE})": r"\1 (\2)/(\3)",
        r"(\d+) out of (\d+)": r"\1 \2/\3",
        r"([\d.]+) per cent": r"\1 \2%",
    }.items()
]
_LAWS = [
    (re.compile(pattern, re.IGNORECASE), written)
    for pattern, written in {
        r"\b(?:standard deviation|std\.? ?dev|std)\b": "sd",
        r"\b(normal|exponential|uniform|binomial|geometric)ly\b": r"\1",
        r"\b(?:an? )?(mean|variance|sd|rate|scale|shape)(?: parameter)?(?: of)?(?= )": r"\1",
        r"\bvar(?= )": "variance",
        r" (?:random variable|r\.?v\.?)(?= with)": "",
        r"(?<=uniform)( distribut\w+)? (?:between|over|from) (\S+) (?:and|to) (\S+)$": r"(\2, \3)",
        r"\bd\.[fo]\.?(?:f\.?)?|\bdof\b": "df",
    }.items()
]
_COMPARISONS = {
    "(?:less|smaller) than or equal to|at most|no (?:more|greater|larger) than": "<=",
    "(?:greater|larger|more) than or equal to|at least|no (?:less|smaller) than": ">=",
    "(?:strictly )?(?:(?:less|smaller|lower) than|below)": "<",
    "(?:strictly )?(?:(?:greater|larger|bigger|more|higher) than|above|exceeds)": ">",
}
_COMPARED = rf"(?:is |must be |has to be )?({'|'.join(_COMPARISONS)}) ([-−]?{_TERM})"
_BOUND = re.compile(
    r"(?i)\s*(?:at (?:(?P<least>least)|most) (?P<end>-?\d*\.?\d+)"
    r"|(?P<start>-?\d*\.?\d+) or (?:(?P<more>more|above|greater)|less|fewer|below))[.\s]*"
)
_RUN = re.compile(
    r"(?i)(?:(?:all|any|every) )?(?:the )?(?:integers?|whole numbers?) "
    rf"(?:from |between (?=.* inclusive))?([-−]?{_TERM}) "
    rf"(?:to|through|and(?= \S+ inclusive)) ([-−]?{_TERM}?)(?:,? inclusive)?(?=\.?(?:\s|$)|,)"
)


def with_signs(text: str, setting: Setting) -> str:
    """A set's comparisons and runs in the notation: `k is at most 3`, `integers from 0 to 9`."""

    def compared(match: re.Match[str]) -> str:
        name, words, end, joint, more_words, other_end = match.groups()
        first = f"{name} {_meaning(_COMPARISONS, words, '')} {end}"
        if not joint:
            return first
        return f"{first} {joint} {name} {_meaning(_COMPARISONS, more_words, '')} {other_end}"

    if setting.var and (bound := _BOUND.fullmatch(text)):
        sign = ">=" if bound["least"] or bound["more"] else "<="
        return f"{setting.var} {sign} {bound['end'] or bound['start']}"
    if names := "|".join(map(re.escape, setting.scope.variables)):
        subject = rf"(?<!\S)(\|?(?:{names}|[α-ω])\|?)"
        text = re.sub(rf"{subject} {_COMPARED}(?: (and|or) {_COMPARED})?", compared, text)
    return _RUN.sub(r"{\1, ..., \2}", text)


def written(text: str, setting: Setting) -> str:
    """The text in the notation, as far as its words have only one meaning."""
    if setting.kind == "distribution":
        for pattern, notation in _LAWS:
            text = pattern.sub(notation, text)
        return text
    if len(setting.scope.samples) == 1:
        label, link, last = text.rpartition("=")
        text = label + link + _statistics(_BOTH.sub(r"\1", last), setting.scope.samples[0])
    for pattern, notation in _ARITHMETIC if setting.is_single and len(text) < 300 else ():
        if match := pattern.fullmatch(text):
            return match.expand(notation)
    return text


def _meaning(table: dict[str, str], word: str, sample: str) -> str:
    return next(m for words, m in table.items() if re.fullmatch(words, word, re.I)).format(sample)


def _statistics(text: str, sample: str) -> str:
    x = re.escape(sample)
    data = rf"(?:all )?(?:of )?(?:the )?(?:n )?(?:{_ITEMS}|counts|{x}(?:_?i|ᵢ)?(?:['’]?s| values))"
    phrase = re.compile(
        rf"""(?<![\w\\.])(?<![)\d]\ )(?:the\ )?(?:
            (?P<rank>{"|".join(_ORDERED)})\ order\ statistic
          | (?P<all>order\ statistics)
          | (?:sample\ )?(?P<name>{"|".join(_STATISTICS).replace(" ", "[ ]")})
            (?:\ of\ (?:the\ )?(?P<each>{"|".join(_OF_EACH).replace(" ", "[ ]")})
                (?:\ (?:of\ )?(?-x:{data}|(?:the )?{x}(?:_?i|ᵢ)?))?
              | (?-x: (?:observation|value|order statistic|data point))?(?-x: (?:of|in) {data})?
              | \ of\ (?:all\ )?(?:the\ )?(?P<term>(?=\S*{x}){_TERM}))
        ){_ENDS}""",
        re.VERBOSE | re.IGNORECASE,
    )

    def notation(match: re.Match[str]) -> str:
        if not _OPENS.search(text[: match.start()]):  # a word before it may alter it
            return match[0]
        if _IN_REMARK.search(text[: match.start()]) and text[match.end() :].strip() == ")":
            return match[0]
        if match["all"]:
            return f"sort({sample})"
        if match["rank"]:
            return _meaning(_ORDERED, match["rank"], sample)
        each = _meaning(_OF_EACH, match["each"], sample) if match["each"] else sample
        return _meaning(_STATISTICS, match["name"], match["term"] or each)

    # In `mean and variance of the logs`, the last words may belong to both.
    found = list(phrase.finditer(text))
    shared = found[1:] and " of " not in found[0][0] and (found[-1]["each"] or found[-1]["term"])
    if shared and not re.search(r"(?i)sum of (?:the )?square", found[-1][0]):
        return text
    return phrase.sub(notation, text)
