"""What may follow the answer.

    tail = {noun} {remark in brackets | stop comment | restatement} [reason]

None of it is judged, so it must be known to be harmless, and may not offer another answer.
"""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import pairwise

from quizgen.checker.notation import lexicon
from quizgen.checker.notation.lexicon import (
    BOUNDS,
    CHANGES,
    CONTRASTS,
    DENIALS,
    DOUBTS,
    FILLERS,
    GRAMMAR,
    HEDGES,
    LINKS,
    MODALS,
    NOUNS,
    NUMBERS,
    PREPOSITIONS,
    REASONS,
    ROUGHLY,
    SCALES,
    STOPS,
    VERBS,
)
from quizgen.checker.notation.vocabulary import GREEK
from quizgen.checker.prose.asides import alters_object, loose_value
from quizgen.checker.prose.harmless import makes_a_bound, only_explains, only_names
from quizgen.checker.prose.pieces import Piece, Setting, cut, text_of, words_of

_SAME = ROUGHLY | {"=", "≈", "~", "i.e", "ie", ".", ",", "which", "that", "is", "equals", "or"}
_SAME |= {"so", "=>", "round", "rounded", "rounds", "up", "down", "to", "exactly", "just"}
_RETRACTIONS = frozenset({"wrong", "incorrect", "false", "mistake", "actually", "instead"})
_FRAMES = FILLERS | PREPOSITIONS | VERBS | STOPS | {"and", "all", "but", "whole", "thing"}
_PRONOUNS = frozenset({"which", "it", "it's", "its", "this", "that", "they", "as", "by", "from"})
_DISMISSALS = frozenset({"out", "off"})  # ruled out
_HOLDS = re.compile(
    r"(?:(?:which|it|this) )?(?:(?:does )?not )?(?:contain|include|cover|exclude)s? (?:#|zero|one)"
)
_EVERYWHERE = re.compile(r"for (?:all|every|any) (?:real |values? of )?(\w+)")
_MODIFIES = re.compile(
    r"up to\b|as well as|of #|to the (?:power|#|nth)|(?:\w+ )?each (?:tail|side)"
)
_SPELT_SCALES = ("percent", "thousand", "million", "squared", "hundred")


def tail(pieces: Sequence[Piece], setting: Setting) -> list[tuple[str, bool]] | None:
    """None unless this may trail an answer.

    Otherwise, each text in it that restates the answer, and whether it is offered in its place.
    """
    restated: list[tuple[str, bool]] = []
    stretches = _stretches(pieces)
    for count, stretch in enumerate(stretches):
        stopped = stretch[0].word in STOPS
        rest = stretch[stopped:]
        if not rest:
            continue
        if _opens_reason(rest):
            reason = [piece for later in stretches[count:] for piece in later]
            restated += loose_value(reason[stopped:], setting)
            return restated if is_reason(reason[stopped:], setting) else None
        remark = rest[0].inside if len(rest) == 1 else None
        said = rest if remark is None else cut(remark, setting.scope)
        if said and said[0].word != "is" and makes_a_bound(said, setting):
            return None
        if _states_extent(said, setting):
            continue
        if again := _restatement(said, setting, marked=remark is None and not _is_spoken(rest)):
            restated.append(again)
        elif remark is not None:
            if not _is_remark(said, setting):
                return None
            restated += loose_value(said, setting)
        elif not _is_comment(rest, setting, apart=stopped or count > 0):
            return None
    return restated


def _stretches(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """The pieces, cut at stops, around remarks and before reasons."""
    stretches: list[list[Piece]] = []
    for place, piece in enumerate(pieces):
        before = pieces[place - 1] if place else None
        if before and before.word in ROUGHLY | {"i.e", "ie", "or", "well"}:
            stretches[-1].append(piece)
        elif (
            not before
            or piece.word in STOPS
            or before.inside is not None
            or (before.word not in STOPS | VERBS and piece.inside is not None)
            or (before.word not in STOPS and _opens_reason(pieces[place : place + 2]))
        ):
            stretches.append([piece])
        else:
            stretches[-1].append(piece)
    return stretches


def _opens_reason(pieces: Sequence[Piece]) -> bool:
    first, second, *_ = *words_of(pieces), "", ""
    if first == "as":  # as n is large
        return second not in ("a", "well") and not (pieces[1:] and pieces[1].text[0].isdigit())
    return first in REASONS or (first in ("by", "from") and second not in ("", "which"))


def _states_extent(pieces: Sequence[Piece], setting: Setting) -> bool:
    """Whether these say only what an interval holds, or that a formula holds everywhere."""
    if setting.kind == "interval":
        return bool(_HOLDS.fullmatch(" ".join(piece.word or "#" for piece in pieces)))
    everywhere = setting.kind == "expression" and _EVERYWHERE.fullmatch(text_of(pieces).strip())
    return bool(everywhere and GREEK.get(everywhere[1], everywhere[1]) in setting.scope.declared)


def _is_spoken(pieces: Sequence[Piece]) -> bool:
    return all(piece.word for piece in pieces)


def _restatement(
    pieces: Sequence[Piece], setting: Setting, marked: bool
) -> tuple[str, bool] | None:
    """The `0.139` of `which is about 0.139`; `marked` demands such words before it."""
    if not pieces:
        return None
    start = next((k for k, piece in enumerate(pieces) if piece.word not in _SAME), len(pieces))
    linked = not start and not LINKS.isdisjoint(words_of(pieces))  # (n = 3)
    if linked or (marked and pieces[0].word in ("is", "equals")):
        return None
    offered = "or" in words_of(pieces[:start])
    if (marked and not start) or (offered and not setting.is_single) or start == len(pieces):
        return None
    for end in (len(pieces), len(pieces) - 1):
        nouns = pieces[end:]
        if end > start and (not nouns or _is_comment(nouns, setting, apart=False)):
            text = text_of(pieces[start:end])
            if setting.reads(text):
                return text, offered or not (start or setting.is_single or _is_spoken(pieces))
    return None


def is_reason(pieces: Sequence[Piece], setting: Setting) -> bool:
    """Whether this only explains. It may hold any number, but must not turn to another answer."""
    words = words_of(pieces)
    inner = {word for piece in pieces for word in (piece.inside or "").lower().split()[:1]}
    if not (HEDGES - {"either", "depends", "depending", "sure"}).isdisjoint({*words, *inner}):
        return False
    if "or" in inner or "?" in text_of(pieces) or "not sure" in " ".join(words):
        return False
    remarks = (cut(piece.inside, setting.scope) for piece in pieces if piece.inside)
    if not all(map(only_explains, (pieces, *remarks))):
        return False
    if words[0] in ("from", "using", "via") and ("", words[0]) in pairwise(words[2:]):
        return False  # 2 from heads, 3 from tails
    for place, word in enumerate(words[1:], 1):
        rest, before = words[place + 1 :], words[place - 1]
        valued = any(not later for later in rest) or setting.is_choice
        if word == "or" and (before in STOPS or (before and rest[:1] == [""])):
            return False
        if word == "or" and not (VERBS | MODALS | REASONS | {"if"}).isdisjoint(rest[:3]) and valued:
            return False
        if valued and (word == "answer" or (word == "actually" and before in STOPS | CONTRASTS)):
            return False
        turns = word in CONTRASTS - {"or"} or word in (".", ";")
        if turns and valued and not (MODALS | _RETRACTIONS | {"if", "get", "be"}).isdisjoint(rest):
            return False
        if word in ("and", ",", ";", ".") and rest[:2] in (["", "because"], ["", "since"]):
            return False
    return True


def _changes_value(words: Sequence[str], setting: Setting) -> bool:
    """Whether these words open by doing something to the answer: `in thousands`, `all squared`."""
    if list(words[:2]) == ["up", "to"]:
        return True
    told = [word for word in words if word not in _FRAMES]
    foreign = [
        w for w in told[:1] if not told[2:] and lexicon.is_unit(w) and not setting.is_own_unit(w)
    ]
    if told[:1] == ["one"] or (len(told) == 2 and told[1] in SCALES | {"squared", "root"}):
        told = told[1:]
    return bool(foreign or CHANGES.intersection(told[:1]) or NUMBERS.issuperset(told or ["-"]))


def _is_remark(pieces: Sequence[Piece], setting: Setting) -> bool:
    """Whether what stands in brackets is prose, and not a factor that cannot be read."""
    words = lexicon.TERMS.sub("x", " ".join(piece.word or "#" for piece in pieces)).split()
    prose = [word for word in words if word not in STOPS and word != "#"]
    named = len(pieces) == 1 and re.fullmatch(r"[A-Za-z]{3,}", pieces[0].text)
    if len(pieces) == 1 and setting.unit and re.fullmatch(r"[a-z]+", word := pieces[0].text):
        if word == setting.unit or setting.is_own_unit(word):
            return True
        if word not in GRAMMAR | NOUNS | {"exact"} and not word.endswith(("ed", "ly")):
            return False  # an unknown noun may be another unit
    if setting.kind == "set" and any(word.startswith("exclu") for word in words):
        return False
    if not pieces or not (prose or (named and pieces[0].text.isupper())):
        return bool(named) and pieces[0].text in ("max", "min", "mean", "gamma", "beta")
    if alters_object(words, setting) or words[-1] in _DISMISSALS:
        return False
    if words[0] == "otherwise" and "#" not in words and words[2:]:  # what would go wrong
        return True
    if not is_reason([Piece("(", 0, "("), *pieces], setting) or not HEDGES.isdisjoint(words[:1]):
        return False
    if words[0] in CONTRASTS | LINKS or not _RETRACTIONS.isdisjoint(words):
        return False
    if words[0] in DENIALS and set(words[1:]) <= {"this", "it", "really", "that", "the", "right"}:
        return False
    valued = any(piece.has_digit for piece in pieces) or "#" in (words[0], words[-1])
    if valued and not (MODALS | {"if", "also", "other", "without"}).isdisjoint(words):
        return words[0] in REASONS or (words[0] == "if" and words.count("#") == 0)
    if words[0] == "#" and words[1:2] in (["with"], ["for"], ["using"], ["when"]):
        return False
    if words[0] in BOUNDS and words[1:2] == ["than"] and len(words) > 2:  # less than 0.05
        return True
    return words[0] in REASONS or not _changes_value(words, setting)


def _is_comment(pieces: Sequence[Piece], setting: Setting, apart: bool) -> bool:
    """Whether these are only nouns or a comment, standing `apart` from the answer or not."""
    words = lexicon.TERMS.sub("x", " ".join(piece.word or "#" for piece in pieces)).split()
    if not (only_explains(pieces) if apart else only_names(pieces, setting)):
        return False
    if words == ["times"] or words[:2] == ["times", "on"]:
        return True
    if words[:3] in (["which", "is", "less"], ["which", "is", "greater"], ["which", "is", "below"]):
        return True
    if alters_object(words, setting) or words[-1] in _DISMISSALS or "other" in words:
        return False
    if _MODIFIES.match(" ".join(words)):
        return False
    if words[0] == "was" and {"answer", "result", "got"}.isdisjoint(words):  # and is no longer
        return False
    if words[0] == "and" and words[-1] == "answer" and _FRAMES.issuperset(words[:-1]):
        return True
    if not DOUBTS.isdisjoint(words) or words[0] in ("and", "if", "when", "per", "#", "then"):
        return False
    if any(piece.has_digit for piece in pieces) or LINKS.intersection(words):
        return False
    if any(
        "#" in pair and pair[0] not in PREPOSITIONS | FILLERS and pair[1] == "#"
        for pair in pairwise(words)
    ):
        return False
    if any(not piece.word and not re.fullmatch(r"[\w\\]+", piece.text) for piece in pieces):
        return False
    if NUMBERS.intersection(words[:3]) or get_close_matches(words[0], _SPELT_SCALES, 1, 0.8):
        return False
    units = [k for k, word in enumerate(words) if lexicon.is_unit(word)]
    if any(
        not setting.is_own_unit(words[k]) and (setting.unit or words[k - 1 : k] in ([], ["in"]))
        for k in units
    ):
        return False
    if setting.scope.samples and words[0] not in VERBS | {"which", "for"}:
        joined = not apart or setting.kind == "minimal_sufficient"
        if words[0] in ("of", "with", "without", "after") or (
            joined and lexicon.STATISTICS.intersection(words)
        ):
            return False
    if words[0] in GRAMMAR or words[0] in NOUNS or setting.is_own_unit(words[0]):
        listed = apart and not setting.is_single and words[0] not in _PRONOUNS | ROUGHLY
        bounded = "bound" in words and "is" in words[:1] and "lower" not in words
        return not (listed and words[0] not in PREPOSITIONS) and not bounded
    if apart:
        return setting.is_single or setting.kind == "distribution"
    if setting.kind == "distribution":  # N(0, 4) mixture
        return words[0] in ("random", "rv", "variable", "curve", "model", "dist")
    if setting.unit or setting.is_choice:  # an unknown noun may be another unit
        return False
    if setting.scope.declared:  # or a misspelt name
        return any(word.endswith("s") for word in words[:2])
    return len(words[0]) > 3 or bool(words[1:]) or words[0] in ("men", "rv", "pts", "df", "x")
