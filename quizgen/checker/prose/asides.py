"""Whether a remark or reason only explains, or holds another answer or a change to this one."""

from collections.abc import Sequence
from itertools import pairwise

from quizgen.checker.notation import lexicon
from quizgen.checker.notation.lexicon import (
    COPULAS,
    DOUBTS,
    FILLERS,
    GRAMMAR,
    LINKS,
    NOUNS,
    NUMBERS,
    PREPOSITIONS,
    STOPS,
    SUBORDINATORS,
    VERBS,
)
from quizgen.checker.prose.pieces import Piece, Setting, text_of, words_of

_EMPTY = frozenset({"none", "dne", "no", "not"})
_SUBJECTS = frozenset({"the", "it", "it's", "there"})
_ANSWER = frozenset({"answer", "ans", "result", "solution"})
_BINDERS = (
    (SUBORDINATORS - {"to", "as"}) | {"and", "than", "not"} | lexicon.ARITHMETIC | lexicon.SOURCES
)


def loose_value(pieces: Sequence[Piece], setting: Setting) -> list[tuple[str, bool]]:
    """A number in the last clause that belongs to nothing named, and so must be the answer.

    `(make that 0.48)` has one; `(n is 25)` and `(from table 3)` have none.
    """
    while pieces and pieces[-1].word in STOPS:
        pieces = pieces[:-1]
    words = words_of(pieces)
    start = max((k + 1 for k, word in enumerate(words) if word in STOPS), default=0)
    clause = pieces[start:]
    if not clause or setting.is_choice:
        return []
    for place, (who, verb) in enumerate(pairwise(words_of(clause)), 2):
        value_follows = clause[place:] and not any(words_of(clause[place:]))
        if who in ("i", "we") and verb in ("get", "got", "obtain", "find") and value_follows:
            return [(text, False) for text in [text_of(clause[place:])] if setting.reads(text)]
    if clause[0].word in SUBORDINATORS:
        return []
    if clause[0].has_digit and clause[1:] and clause[1].word in PREPOSITIONS - {"of", "in", "to"}:
        value = clause[0]
    elif clause[-1].has_digit and not _is_bound(pieces[:-1], start):
        value = clause[-1]
    else:
        return []
    return [(value.text, False)] if setting.reads(value.text) else []


def _is_bound(before: Sequence[Piece], start: int) -> bool:
    """Whether the words before a number, whose clause opens at `start`, say what else it is."""
    words = words_of(before[start:])
    if not words:  # the end of a list
        return start > 1 and not before[start - 2].word
    if [piece.text.lower() for piece in before[-2:]] == ["i", "mean"] or _ANSWER & {*words}:
        return False
    if words[-1] in _BINDERS or (words[-1] == "to" and "" in words):
        return True
    while words and words[-1] in FILLERS:
        words.pop()
    if not words or not words[-1] or words[-1] in NOUNS:
        return bool(words)
    if words[-1] == ":":
        return "" in words or not NOUNS.isdisjoint(words)
    pronoun = words[-1] in ("it's", "its", "that's", "thats")
    return (
        words[-1] in COPULAS and not pronoun and any(word not in GRAMMAR for word in words[-4:-1])
    )


def alters_object(words: Sequence[str], setting: Setting) -> bool:
    """Whether a participle makes another statistic or law of it: `trimmed`, `folded`."""
    if not (setting.scope.samples or setting.kind in ("distribution", "matrix")):
        return False
    if words[0].endswith("ing") and words[1:2] in (["out"], ["off"], ["away"]):
        return True
    if not words[0].endswith("ed") or words[0] in FILLERS or words[0].endswith("biased"):
        return False
    return {"by", "from", "in", "using", "via", "on"}.isdisjoint(words[1:2])


def explains_none(answer: Sequence[Piece], rest: Sequence[Piece], setting: Setting) -> bool:
    """Whether a clause that offers no value follows the empty set: `none, L keeps rising`."""
    denied = _EMPTY.intersection(piece.text.lower() for piece in answer)
    if setting.kind != "set" or not denied or not all(words_of(answer[1:])):
        return False
    if len(rest) < 4 or rest[0].word not in STOPS or rest[1].word in GRAMMAR - _SUBJECTS:
        return False
    words = words_of(rest[1:])
    if not any(word in VERBS or word.endswith("s") for word in words[1:]):
        return False
    barred = (DOUBTS - {"no", "not", "never"}) | NUMBERS | lexicon.SELECTORS | LINKS | STOPS
    if not (barred | {"answer", "also", "at"}).isdisjoint(
        words[:-1] if words[-1] == "." else words
    ):
        return False
    named = "no" not in words and any(p.text in lexicon.STATISTICS | {"average"} for p in rest)
    formulas = [piece for piece in rest[1:] if not piece.word]
    return not named and not any(p.has_digit or setting.reads(p.text) for p in formulas)
