"""Words beside an answer that make another answer of it."""

import re
from collections.abc import Sequence
from itertools import dropwhile, groupby, takewhile

from quizgen.checker.notation import lexicon
from quizgen.checker.notation.lexicon import REASONS, STOPS
from quizgen.checker.prose.pieces import Piece, Setting, cut, text_of, unmarked, words_of

_DEFINES = frozenset({"with", "for", "if", "when", "at", "and", ";", ",", "."})
_ARROW = re.compile(r"[→⟶]|->|\\(?:to|rightarrow)\b")
_BETWEEN = STOPS | {"evaluated", "taken"}
_GIVES = lexicon.VERBS | lexicon.NOUNS
_CONVENTIONS = {
    r"(?:n|normal|gaussian)\b": r"sd|std|deviation|precision",
    r"(?:gamma|exp|erlang).*rate": r"scale",
    r"(?:gamma|exp|erlang).*scale": r"rate",
    r"exp.*rate": r"mean",
}


def definitions(pieces: Sequence[Piece]) -> list[int]:
    """The links that give a value to a name of the formula before: `q/p with q = 1 - p`."""
    found = []
    for place, (joint, name, link) in enumerate(zip(pieces, pieces[1:], pieces[2:], strict=False)):
        if joint.word in _DEFINES and not name.word and link.word in lexicon.COPULAS:
            before = dropwhile(lambda piece: piece.word in _BETWEEN, reversed(pieces[:place]))
            run = takewhile(lambda piece: not piece.word, before)
            formula = " ".join(piece.text for piece in run)
            names = re.findall(r"[A-Za-z]{3,}|\w", formula) + re.findall(r"\w+", formula)
            used = name.text in names or (name.text[-1] == ")" and name.text in formula)
            found += [place + 2] if used and name.text != formula else []
    return found


def redefines(rest: str, answer: str, setting: Setting) -> bool:
    """Whether a remark gives a law's parameter another meaning: `N(0, 4), where 4 is the sd`."""
    if setting.kind != "distribution" or not rest:
        return False
    if re.match(r"[,\s(]*(?:given|conditional)\b[^=]*[<>≤≥]", rest):  # a truncated law
        return True
    law = re.split(r"[~=]", answer.lower())[-1].strip().removeprefix("a ")
    last = re.split(r"[(,]", law)[-1].strip(" )")
    for family, words in _CONVENTIONS.items():
        if re.match(family, f"{law} {setting.gamma}") and re.search(rf"(?i)\b(?:{words})\b", rest):
            repeated = re.search(rf"(?<![\w./]){re.escape(last)}(?![\w/]|\.\d)", rest.lower())
            if repeated or not re.search(r"\d", rest):
                return True
    return False


def narrows(pieces: Sequence[Piece], setting: Setting) -> bool:
    """Whether a word outside any reason keeps only some members of a set: `even k > 2`."""
    words = takewhile(lambda word: word not in REASONS, words_of(pieces))
    kinds = {"even", "odd", "prime"} | (set() if setting.whole else {"integer", "whole", "natural"})
    return setting.kind == "set" and any(word.removesuffix("s") in kinds for word in words)


def meant_otherwise(answer: str, rest: str) -> list[str]:
    """The answer as its reason may have modified it."""
    if re.search(r"(?i)\bround\w* (?:\w+ )?(?:up|down)", rest):
        return [f"{'ceil' if 'up' in rest.lower() else 'floor'}({answer.rpartition('=')[2]})"]
    if re.search(r"\b[Ss]\b|divisor|denominator|divid|biased|1/n", rest):
        variance = r"\b[Ss](?:_n)?(?:\^\{?2\}?|²)|(?:the )?sample variance"
        return [re.sub(variance, "((n-1)*S^2/n)", answer)] if re.search(variance, answer) else []
    return []


def stated_values(text: str, setting: Setting) -> list[str]:
    """What each step of a line comes to, after its last conclusion and before its reason.

    Where the steps are only set side by side, any of them may be the one that is meant.
    """
    text = _ARROW.sub("\n", unmarked(text))
    pieces = cut(text, setting.scope)
    marks = [k for k, piece in enumerate(pieces) if piece.word in lexicon.CONCLUSIONS]
    pieces = pieces[marks[-1] + 1 :] if marks else pieces
    pieces = pieces[:1] + list(takewhile(lambda piece: piece.word not in REASONS, pieces[1:]))
    steps = [list(run) for stop, run in groupby(pieces, lambda p: p.word in STOPS) if not stop]
    values = []
    for step in steps if steps[1:] else ():
        start = max((k + 1 for k, piece in enumerate(step) if piece.word), default=0)
        named = start and step[start - 1].word in _GIVES and not setting.is_region
        if step[start:] and (named or "\n" in text):
            values.append(text_of(step[start:]))
    return values
