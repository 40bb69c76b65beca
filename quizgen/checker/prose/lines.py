"""The final answer of a line, as a careful marker would take it.

    line = [working conclusion] lead-in answer tail

The answer is the first and longest stretch that the part's kind can read and that leaves a lead-in
before it and a tail after it. Nothing here sees the key.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from quizgen.checker import limits
from quizgen.checker.notation import lexicon
from quizgen.checker.notation.lexicon import CONCLUSIONS, DOUBTS, LINKS, REASONS, STOPS, VERBS
from quizgen.checker.prose.asides import explains_none
from quizgen.checker.prose.leads import lead_in
from quizgen.checker.prose.modifiers import definitions, meant_otherwise, narrows, redefines
from quizgen.checker.prose.pieces import (
    ARROW,
    Piece,
    Setting,
    cut,
    text_of,
    unmarked,
    words_of,
)
from quizgen.checker.prose.spoken import with_signs
from quizgen.checker.prose.tails import tail

IN_DOUBT = "No single final answer could be told from these words; give the answer alone."
_LONE_WORD = re.compile(rf"(?<![\\\w.])[A-Za-z'’]{{2,}}(?![\w(\[{{^])|{ARROW}")
_MAY_HAVE_WORD = re.compile(r"[A-Za-z'’]{2}(?![\w(\[{^])|[>⇒⟹∴]")
_DEFINED_LATER = re.compile(r"(?<![A-Za-z])([A-Za-z]+)\b[^,;\n]*[,;\n]\s*\1\s*[=~]")
_JOINERS = frozenset({"and", "or", "to", "in", "if", "else", "log", "ln", "exp", "sqrt", "times"})
_TELLING = (lexicon.GRAMMAR | {"mean", "variance", "sd", "average", "integer"}) - _JOINERS
_PRECISION = re.compile(
    r"(?i)(?<=[\s(])(?:(?:correct |rounded )?to )?(?:\d|two|three|four|five) ?"
    r"(?:(?:s\.?f|d\.?p)\b\.?|sig(?:nificant|\.)? ?(?:fig(?:ure)?|digit)s?\b|"
    r"decimal(?:s| places?)\b)"
    r"|(?<=[\s(])(?:with|at) (?:the |a )?\d+(?:\.\d+)?% (?:confidence|significance|level)"
    r"(?: level)?"
)
_UP_TO_FACTOR = re.compile(
    r"(?i)(?<=[\s(])(?:up to (?:a|some) (?:\w+ )?(?:constant|factor)|prop to)\b"
)
_IN_WAYS = re.compile(r"(?<=[a-z] )in(?= [^a-z]+ (?:[a-z]+ )?ways\b)")
_LEVEL = re.compile(
    r"(?i)\b\d+(?:\.\d+)? ?(?:%|percent) (?=confiden|certain|credible|prediction|interval|C\.?I\b)"
)
_DATA = frozenset({"estimator", "statistic", "observation", "value", "number", "count"})
_TENDS = ("→", "->", "⟶", r"\to", r"\rightarrow")
_DECISION = re.compile(
    r"(?i)(?:(?:we|i|it|it's|its|they|is|are|the|do|does|don't|not|can|cannot|fail|to|an?|result"
    r"|reject|rejected|significant|null|hypothesis|H_?[0₀]|(?:un)?biased|(?:in)?consistent"
    r"|efficient|estimator|uncorrelated|(?:in)?dependent)\b[\s.]*)+"
)


class Line(NamedTuple):
    answer: str
    restated: Sequence[tuple[str, bool]] = ()
    """Texts said to equal the answer, each with whether it is offered in the answer's place."""
    others: Sequence[str] = ()
    """What else the student may have meant as the answer."""
    rest: str = ""
    """All that follows the answer."""

    @property
    def ranged(self) -> str:
        """The answer with the range that a `where` gives it, if one does."""
        condition = re.match(r"[,\s(]*where (.*[<>≤≥][^)]*)", self.rest)
        return f"{self.answer} if {condition[1]}" if condition else ""


def is_worded(text: str) -> bool:
    """Whether this may be more than a formula with a label. It is quick, and errs towards yes."""
    if ("=" in text or "~" in text) and _DEFINED_LATER.search(text):
        return True
    if text.isalnum() or not _MAY_HAVE_WORD.search(text):
        return False
    words = [lexicon.plain(word) for word in _LONE_WORD.findall(text)]
    if "=" in text or ":" in text or "~" in text or "≈" in text:
        return any(word in lexicon.GRAMMAR or not word[0].isalpha() for word in words)
    return any(word in _TELLING or not word[0].isalpha() for word in words)


def final_answer(text: str, setting: Setting) -> Line | None:
    """The line's answer, or None if there is none or it is in doubt."""
    text = unmarked(text)
    text = re.sub(r"(?i)\bno\. of\b", "num of", text)
    text = re.sub(r"(?i)\b(gives?|gave) (?:me|us)\b", r"\1   ", text)
    if setting.kind == "matrix":  # Of a number or a formula, it may speak of another value.
        text = re.sub(r"(?i)\bthe inverse is\b", "the matrix  is", text)
    if setting.kind == "set":
        text = with_signs(text, setting)
    if setting.kind == "number":
        text = _IN_WAYS.sub("is", text)
    if setting.kind in ("proportional", "minimal_sufficient"):
        text = _UP_TO_FACTOR.sub(_roughly, text)
    text = _PRECISION.sub(_roughly, text)
    pieces = cut(_LEVEL.sub(lambda match: " " * len(match[0]), text), setting.scope)
    marks = [place for place, piece in enumerate(pieces) if piece.word in CONCLUSIONS]
    if not marks:
        return _clause(pieces, setting)
    working, conclusion = pieces[: marks[-1]], pieces[marks[-1] + 1 :]
    before = words_of(working)
    if before[-1:] in (["or"], ["not"], ["if"]) or lexicon.HEDGES.intersection(before[-1:]):
        return None
    if marks[1:] and {"or", "otherwise", "alternatively", "else"} & set(before[marks[-2] :]):
        return None
    line = _clause(conclusion, setting)
    # In `0.4, because ... so ...` the conclusion may be only the reason's.
    reasoned = not REASONS.isdisjoint(before[1:]) and "answer" not in words_of(conclusion)
    if line:
        opening = _clause(working, setting) if reasoned else None
        return line._replace(others=[*line.others, opening.answer]) if opening else line
    if reasoned and _states_nothing(conclusion, setting):
        return _clause(pieces, setting)
    if _DECISION.fullmatch(text_of(conclusion)) and not setting.is_choice:
        return final_answer(text[: pieces[marks[-1]].at], setting) if len(marks) < 4 else None
    return None


def _roughly(match: re.Match[str]) -> str:
    return "approx".ljust(len(match[0]))


def _states_nothing(pieces: Sequence[Piece], setting: Setting) -> bool:
    words = words_of(pieces)
    changes = lexicon.ARITHMETIC | lexicon.SCALES | lexicon.NUMBERS
    return setting.is_choice or (all(words) and changes.isdisjoint(words))


def _clause(pieces: list[Piece], setting: Setting) -> Line | None:
    while pieces and pieces[0].word in (*STOPS, ":"):
        pieces = pieces[1:]
    if len(pieces) > limits.PIECES:
        return None
    defined = definitions(pieces)
    for start, end, claims in islice(_stretches(pieces, setting), limits.STRETCHES):
        if any(start <= link + 2 and link < end for link in defined):
            continue
        answer = " " * pieces[start].at + text_of(pieces[start:end])
        restated = tail(pieces[end:], setting)
        if restated is None and explains_none(pieces[start:end], pieces[end:], setting):
            restated = []
        if restated is None or not setting.reads(answer):
            continue
        rest = text_of(pieces[end:])
        if redefines(rest, answer, setting) or narrows(pieces, setting):
            return None
        restated += [(claim, False) for claim in claims if setting.reads(claim)]
        return Line(answer, restated, meant_otherwise(answer, rest), rest)
    return None


def _stretches(pieces: list[Piece], setting: Setting) -> Iterator[tuple[int, int, list[str]]]:
    """Where the answer may start and end, and what its lead-in claims."""
    for start, first in enumerate(pieces):
        if first.word in (*STOPS, "of") or (start and not pieces[start - 1].word):
            continue
        before = pieces[start - 1].word if start else "the"
        modified = before in lexicon.NOUNS | {"true", "expected", "estimated"}
        if modified and first.text.lower() in lexicon.STATISTICS:  # the posterior mean
            continue
        claims = lead_in(pieces[:start], first, setting)
        if claims is None:
            continue
        for end in range(len(pieces), start, -1):
            after = pieces[end] if end < len(pieces) else None
            if after and (after.word in LINKS or not (after.word or after.inside is not None)):
                continue
            noun = after and after.word.isalpha() and after.word not in lexicon.GRAMMAR
            article = pieces[end - 1].text == "a" and (setting.is_choice or end == start + 1)
            if noun and article:
                continue
            if noun and after and _is_modifier(pieces[end - 1], after, setting):
                continue
            if setting.is_choice or _may_be_answer(pieces[start:end], setting):
                yield start, end, claims


def _is_modifier(last: Piece, noun: Piece, setting: Setting) -> bool:
    """Whether a statistic's name only qualifies the next noun: `the maximum likelihood`."""
    named = last.text.lower() in lexicon.STATISTICS | {"average", "variance"}
    return named and not setting.is_choice and noun.word.removesuffix("s") not in _DATA


def _may_be_answer(pieces: Sequence[Piece], setting: Setting) -> bool:
    """Whether a kind may be left to read this. It would drop any words before `=` as a label."""
    words = words_of(pieces)
    if (
        "true" in words[:-1]
        or words[-1] in STOPS
        or words[-1] in LINKS
        or not REASONS.isdisjoint(words[1:])
    ):
        return False
    if "." in words[:-1] and any(p.text == "." for p in pieces) and not LINKS.isdisjoint(words):
        return False
    if "as" in words[1:] or (setting.is_region and _is_denied(pieces, setting)):
        return False
    links = [k for k, p in enumerate(pieces) if p.word in (*LINKS, "is") or p.text in _TENDS]
    if not links or (setting.kind == "set" and words[0] in ("there", "it") and all(words)):
        return True
    allowed = {"log", "ln", "exp", "sqrt", "times", *(("or",) if setting.kind == "set" else ())}
    if not (VERBS - LINKS).isdisjoint(words[: links[-1] + 1]):
        return False
    if ":" in words and any(words[: words.index(":")]):
        return False
    # The words of a middle link describe the working: `p = heads over tosses = 0.4`.
    middle = lexicon.ARITHMETIC | {"over"}
    first = {word for word in words[: links[0]] if word not in allowed}
    later = {word for word in words[links[0] : links[-1]] if word not in allowed | middle}
    return DOUBTS.isdisjoint(first | later) and "then" not in later


def _is_denied(pieces: Sequence[Piece], setting: Setting) -> bool:
    """Whether a word of doubt stands before `in`, other than in the notation's own `t not in`."""
    last = max((k for k, piece in enumerate(pieces) if piece.text in ("in", "∈")), default=0)
    return any(
        piece.word in DOUBTS - {"or"}
        and not (piece.word == "not" and place and pieces[place - 1].text in setting.scope.declared)
        for place, piece in enumerate(pieces[:last])
    )
