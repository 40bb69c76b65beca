"""Which words beside an answer are known to leave it standing.

No list can hold every way to take an answer back, so the burden is the other way round. Words are
dropped when they are known, or when they are nouns of the question's story in a phrase that is
about the subject. `the bulbs are independent` is such a phrase; `scratch that` is not.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from quizgen.checker.notation import lexicon
from quizgen.checker.notation.lexicon import GRAMMAR, PREPOSITIONS
from quizgen.checker.prose.known_words import (
    AMOUNT_VERBS,
    IRREGULAR_PLURALS,
    KNOWN,
    OWN_WORK,
    REMOVALS,
    TOPICS,
)
from quizgen.checker.prose.pieces import Piece, Setting, words_of

_ENDINGS = ("", "s", "es", "'s", "'", "d", "ed", "ing", "ly")
_BREAKS = lexicon.STOPS | lexicon.CONCLUSIONS | {"(", "but", "though", "although", "however"}
_BECAUSE = lexicon.REASONS - {"using", "via", "due", "assuming", "given"}
_POINTERS = frozenset({"this", "that", "that's", "thats", "it", "my"})
_SUBJECTS = frozenset({"the", "each", "every", "all", "both", "they", "there", "we"})
_DOERS = frozenset({"you", "we", "they", "he", "she", "it", "to", "must", "should", "will"})
_BOUNDERS = frozenset({"chebyshev", "chernoff", "crlb", "hoeffding", "markov", "rao"})
_BOUNDERS |= {"attain", "reach"}
_METHODS = ("ion", "ity", "ence", "ance", "ness", "ment", "ing", "is", "ry")  # by induction
_VERBAL = re.compile(r".{2,}(?:[^e]ed|[^fp]ly|[aeiou]wn|[kltvd]en)")
_EXCLAMATION = re.compile(r"(?:(?:wh?)?oo+p|yike|[jg]eez|lol|lmao|jk)(?:s|sies?|sy|z)?")
_ONE_END = re.compile(r"\b(?:upper|lower|high|low|top|bottom)[ -](?:bound|limit|end|estimate)")


def _is_among(word: str, words: frozenset[str]) -> bool:
    stems = [word.removesuffix(ending) for ending in _ENDINGS]
    stems += [re.sub("ing$", "e", word), re.sub("ie[sd]$", "y", word)]
    stems.append(re.sub(r"(.)\1(?:ed|ing)$", r"\1", word))
    return not words.isdisjoint(stems)


@lru_cache(maxsize=4096)
def _is_known(word: str) -> bool:
    if word in GRAMMAR:
        return word in KNOWN
    parts = re.split("[-–]", word)
    return all(not part.isalpha() or _is_among(part, KNOWN) for part in parts)


def _is_about_subject(piece: Piece, opens: bool) -> bool:
    """Whether this is a term, a formula, or a name such as Slutsky."""
    if not piece.word:
        return piece.inside is None and not re.fullmatch("I|[a-z]{2,3}", piece.text)
    named = not opens and piece.text[0].isupper() and piece.word not in GRAMMAR
    parts = re.split("[-–]", piece.word)
    return (named and not piece.text.isupper()) or any(_is_among(p, TOPICS) for p in parts)


def _acts(piece: Piece) -> bool:
    """Whether an unknown word has the form of something done, or of how: `swapped`, `wrongly`."""
    return bool(_VERBAL.fullmatch(piece.word)) and not _is_known(piece.word)


def _does_something(pieces: Sequence[Piece]) -> bool:
    """Whether such a word stands here, other than inside a term: `of iterated expectations`."""
    return any(
        _acts(piece)
        and piece.text.islower()
        and not (0 < k < len(pieces) - 1 and _is_among(pieces[k + 1].word, TOPICS))
        for k, piece in enumerate(pieces)
    )


def _judges_work(pieces: Sequence[Piece]) -> bool:
    """Whether an unknown word is said of the answer: `bad estimate`, `the value is shaky`."""
    told = [p for p in pieces if p.word not in lexicon.FILLERS | lexicon.COPULAS]
    for place, piece in enumerate(told):
        if piece.word.removesuffix("s") in OWN_WORK:
            said = told[-1:] if len(told) == place + 2 else []
            for other in [*told[:place][-1:], *said]:
                unknown = other.word not in GRAMMAR and not _is_known(other.word)
                if unknown and not _is_about_subject(other, opens=other is pieces[0]):
                    return True
    return False


def _exclaims(pieces: Sequence[Piece]) -> bool:
    return any(_EXCLAMATION.fullmatch(piece.text.lower()) for piece in pieces)


def makes_a_bound(pieces: Sequence[Piece], setting: Setting) -> bool:
    """Whether words call one value the end of a range, and do not say whose bound it is."""
    words = words_of(pieces)
    if not setting.is_single or not _ONE_END.search(" ".join(words)):
        return False
    return all(word and (word in GRAMMAR or _is_known(word)) for word in words) and not any(
        _is_among(part, _BOUNDERS) for word in words for part in re.split("[-–]", word)
    )


def _clauses(pieces: Sequence[Piece]) -> list[list[Piece]]:
    clauses: list[list[Piece]] = [[]]
    for piece, after in zip(pieces, [*words_of(pieces[1:]), ""], strict=False):
        if piece.word in _BREAKS and (piece.word, after) != (",", "and"):
            clauses.append([])
        else:
            clauses[-1].append(piece)
    return [clause for clause in clauses if clause]


def _explains(clause: Sequence[Piece]) -> bool:
    first, second, *_ = words = [*words_of(clause), ""]
    if first in _BECAUSE or (first == "as" and second in _SUBJECTS):
        return True
    if first in ("using", "used", "via") and len(clause) == 2:  # a tool
        return True
    if _judges_work(clause) or (len(clause) == 1 and _is_among(first, REMOVALS)):
        return False
    known = all(map(_is_known, words))
    about = any(_is_about_subject(piece, not k) for k, piece in enumerate(clause))
    about |= first in ("using", "via", "from") or (first == "by" and words[-2].endswith(_METHODS))
    if not _POINTERS.isdisjoint(words):  # it speaks of the answer itself
        command = first.isalpha() and first not in GRAMMAR and second in _POINTERS
        denied = (not about or first == "not") and not lexicon.DENIALS.isdisjoint(words)
        if command or denied or (not known and not {"i", "my"}.isdisjoint(words)):
            return False
    return known or (about and not _does_something(clause))


def only_explains(pieces: Sequence[Piece]) -> bool:
    """Whether each clause of a remark or reason is known words, or is about the subject."""
    return not _exclaims(pieces) and all(map(_explains, _clauses(pieces)))


def only_names(pieces: Sequence[Piece], setting: Setting) -> bool:
    """Whether words that run on from the answer say only what it counts or is.

    An unknown word must be in the plural noun that the answer counts (`red cars`), or come after
    that noun or a term (`chance of rain`).
    """
    words = words_of(pieces)
    if _exclaims(pieces) or _judges_work(pieces):
        return False
    if words[0] == "at" and pieces[-1].text in lexicon.STATISTICS:  # a bound
        return False
    if words[0] == "is" and words[-1].startswith(("under", "over")):
        return False
    if words[:2] == ["of", "the"] and len(words) == 3:  # a share of the voters
        words, pieces = words[2:], pieces[2:]
    end = next((k for k, word in enumerate(words) if word in GRAMMAR - {"possible"}), len(words))
    counted = (
        k
        for k, word in enumerate(words[:end])
        if word in IRREGULAR_PLURALS or re.search("[^su]s$", word) or setting.is_own_unit(word)
    )
    terms = (k for k, piece in enumerate(pieces) if _is_about_subject(piece, opens=False))
    head = next(counted, None)
    if head is None or setting.scope.declared:  # a formula's nouns have no unknown modifier
        head = next(terms, len(words)) if head is None else head
        if not all(map(_is_known, words[:head])):
            return False
    rest = words[head + 1 :]
    free = next((k for k, word in enumerate(rest) if word in PREPOSITIONS | {"that"}), len(rest))
    if rest[:2] in (["should", "be"], ["must", "be"]) and len(rest) == 3:  # must be polled
        return True
    return all(map(_is_known, rest[:free])) and not _does_something(pieces[head + 1 :])


def ends_in_amount_verb(words: Sequence[str]) -> bool:
    """Whether these are a subject and a verb that leaves its object as it is: `the bulb lasts`."""
    if len(words) < 2 or not all(words) or not _is_among(words[-1], AMOUNT_VERBS):
        return False
    named = words[-3:-2] in (["the"], ["a"], ["each"]) and words[-2] not in GRAMMAR
    return words[-2] in _DOERS or (named and words[-1].endswith("s"))


def is_plain_subject(pieces: Sequence[Piece], predicate: Sequence[Piece]) -> bool:
    """Whether a lead-in names the thing asked, and not `a misconception` or `my discarded try`."""
    if "used to" in " ".join(words_of(predicate)):
        return False
    end = next((k for k, p in enumerate(pieces) if p.word in PREPOSITIONS | {"that"}), len(pieces))
    head = pieces[:end]
    if all(_is_known(piece.word) or piece.word in GRAMMAR for piece in head):
        return True
    named = [*head[-1:], *predicate[:1]]
    if head[0].word != "my" and any(_is_among(p.word, TOPICS - {"value", "number"}) for p in named):
        return True
    if head[0].word in ("a", "an", "my") and not any(_is_about_subject(p, False) for p in head):
        return False
    return not any(map(_acts, head))
