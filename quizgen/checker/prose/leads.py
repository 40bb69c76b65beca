"""What may stand before the answer.

    lead-in = {clause stop} subject [verb] {filler | noun}

The subject may use any word that does not change or deny the answer. Between its verb and the
answer only known words may stand, since an unknown one there could be `thrice` or `nowhere near`.
"""

from collections.abc import Sequence
from itertools import pairwise

from quizgen.checker.notation import lexicon
from quizgen.checker.notation.lexicon import (
    ARITHMETIC,
    BOUNDS,
    CONTRASTS,
    COPULAS,
    DOUBTS,
    EVENTS,
    FILLERS,
    HEDGES,
    MODALS,
    NOUNS,
    REASONS,
    RESULTS,
    SELECTORS,
    STOPS,
    SUBORDINATORS,
    VERBS,
)
from quizgen.checker.prose.harmless import ends_in_amount_verb, is_plain_subject
from quizgen.checker.prose.pieces import Piece, Setting, text_of, words_of

_CLAUSAL = frozenset({"since", "because", "if", "when", "as"})  # a main clause must follow
_MAIN = frozenset({"the", "we", "i", "it", "it's", "its", "then", "our", "my", "this", "there"})
_FINAL = frozenset({"answer", "ans", "finally", "final", "then"})
_ANSWER = frozenset({"answer", "ans"})
_BARRED_ENDS = frozenset({"up", "down", "out", "on"})


def lead_in(pieces: Sequence[Piece], first: Piece, setting: Setting) -> list[str] | None:
    """None unless this may lead to an answer that opens with `first`.

    Otherwise, the texts in it that claim to equal the answer, as in `5/36 is about 0.139`.
    """
    if not pieces:
        return []
    if setting.is_choice and pieces[-1].word == "a" and len(first.text.strip("()")) == 1:
        return None
    *earlier, last = _clauses(pieces)
    if not HEDGES.isdisjoint(words_of(pieces)) or _has_other_unit(pieces, setting):
        return None
    opening = next((clause[0].word for clause in (*earlier, last) if clause), "")
    if opening in _CLAUSAL and not earlier and _MAIN.isdisjoint(words_of(last[2:])):
        return None
    if not all(_may_precede(clause, last, earlier, setting) for clause in earlier if clause):
        return None
    subject, predicate = _parted(last, first, setting)
    if (last and not predicate) or not is_plain_subject(subject, predicate):
        return None
    return _subject(subject, words_of(predicate), setting)


def _clauses(pieces: Sequence[Piece]) -> list[list[Piece]]:
    clauses: list[list[Piece]] = [[]]
    for place, piece in enumerate(pieces):
        before = pieces[place - 1].word if place else ""
        after = pieces[place + 1].word if place + 1 < len(pieces) else ""
        if piece.word == "." and before in lexicon.ROUGHLY | lexicon.LINKS | {"i.e", "ans", "prob"}:
            continue
        if piece.word in STOPS or (piece.word == "and" and after in RESULTS | {"we", "then"}):
            clauses.append([])
        elif piece.word == "then" or (piece.word in ("which", "giving") and clauses[-1]):
            clauses += [[piece]] if before not in COPULAS else []
        else:
            clauses[-1].append(piece)
    return clauses


def _is_subordinate(clause: Sequence[Piece]) -> bool:
    opening = words_of(clause[:2])
    if not clause or not BOUNDS.isdisjoint(opening):  # at least
        return False
    return opening[0] in SUBORDINATORS or (opening[0].endswith("ing") and opening[0] not in DOUBTS)


def _concludes(clause: Sequence[Piece]) -> bool:
    """Whether this makes what came before it working: `which gives`, `final answer:`."""
    words = words_of(clause)
    opening = words[1:2] if words[:1] in (["which"], ["this"], ["that"], ["we"]) else words[:1]
    return not _FINAL.isdisjoint(words) or not (RESULTS - {"try", "say"}).isdisjoint(opening)


def _may_precede(
    clause: list[Piece], last: list[Piece], earlier: list[list[Piece]], setting: Setting
) -> bool:
    """Whether an earlier clause is neither a rival answer nor a comment on this one."""
    words = words_of(clause)
    subordinate = _is_subordinate(clause)
    if _names_letter(clause, setting):
        return False
    if not REASONS.isdisjoint(words[1:]) and not subordinate and not _ANSWER & set(words_of(last)):
        return not _states_value(clause, setting) and DOUBTS.isdisjoint(words)
    working = ARITHMETIC if _concludes(last) else set()
    if not subordinate and not (DOUBTS - working).isdisjoint(_without_terms(clause)):
        return False
    if not _states_value(clause, setting):
        return True
    if not _ANSWER.isdisjoint(words):
        return False
    if _concludes(last):
        return True
    # `Using z, it is 3, using t, it is 4` gives two answers.
    led = _is_subordinate(earlier[0]) and not _is_subordinate(last)
    return led and (subordinate or (_MAIN.isdisjoint(words) and bool(last)))


def _names_letter(pieces: Sequence[Piece], setting: Setting) -> bool:
    letters = (p.text for p in pieces if len(p.text.strip("()")) == 1 and p.text not in "aIi")
    return setting.is_choice and any(map(setting.reads, letters))


def _states_value(clause: Sequence[Piece], setting: Setting) -> bool:
    if _is_subordinate(clause) and VERBS.isdisjoint(words_of(clause[1:])):
        return any(piece.has_digit for piece in clause[-1:]) and len(clause) > 2
    if any(piece.has_digit for piece in clause) or not clause[-1].word:
        return True
    starts = [0, *(k + 1 for k, piece in enumerate(clause[:-1]) if piece.word in VERBS)]
    return any(setting.reads(text_of(clause[start:])) for start in starts[-2:])


def _parted(clause: list[Piece], first: Piece, setting: Setting) -> tuple[list[Piece], list[Piece]]:
    """The subject, and the run of known words that links it to the answer."""
    known = VERBS | FILLERS | NOUNS | (SELECTORS | MODALS if setting.is_region else set())
    words = words_of(clause)
    start = len(words)
    if words[-1:] == ["of"] and NOUNS.intersection(words[-2:]) and first.text[0] in "-−.0123456789":
        start -= 1  # a variance of 25
    elif setting.is_region and words[-2:] in (["", "in"], ["", "with"]):
        start -= 2  # any theta in
    elif setting.is_region and words[-3:] == ["", "such", "that"]:
        start -= 3
    elif words[-1:] in (["law"], ["distribution"]) and lexicon.LAWS.intersection(words[-2:]):
        start -= 2
    while start and words[start - 1] in known:
        start -= 1
    run = words[start:]
    counts = setting.kind == "number" and lexicon.ROUGHLY.issuperset(run)
    if counts and ends_in_amount_verb(words[:start]):
        return clause[: start - 1], [clause[start - 1]._replace(word="takes"), *clause[start:]]
    if not run and words[:1] == ["by"] and len(words) == 2 and words[1]:  # by symmetry
        return clause, clause[:1]
    if not run or run[-1] in _BARRED_ENDS:
        return clause, []
    rounds = any(word.startswith("round") for word in run)
    if run[-2:] in (["up", "to"], ["down", "to"]) and not rounds and "comes" not in run:
        return clause, []
    if start and VERBS.isdisjoint(run):
        selects = setting.is_region and not (SELECTORS | {"in"}).isdisjoint(run)
        if run[0] == "of" and words[start - 1] not in ("", "range"):  # a subset of
            selects = False
        placed = run[-1] == "at" and run != ["at"]
        named = not NOUNS.isdisjoint(run) and VERBS.isdisjoint(words[:start])
        named = named or run[-2:] == ["with", "probability"]
        if not words[start - 1] and run[0] in lexicon.PREPOSITIONS:  # x to the power
            named = False
        labelled = not any(words[:start]) and lexicon.ROUGHLY.issuperset(run)
        if not (selects or placed or named or labelled):
            return clause, []
    return clause[:start], clause[start:]


def _without_terms(pieces: Sequence[Piece]) -> list[str]:
    """The words, with a plain noun for each word of a term such as `least squares`."""
    text = " ".join(piece.word or ("0" if piece.text.isdigit() else "#") for piece in pieces)
    text = lexicon.TERMS.sub(lambda term: " ".join("x" * len(term[0].split())), text)
    return ["" if word in ("#", "0") else word for word in text.split()]


def _subject(pieces: list[Piece], predicate: list[str], setting: Setting) -> list[str] | None:
    if not pieces:
        return []
    words = _without_terms([*pieces, *(Piece(word, 0, word) for word in predicate)])[: len(pieces)]
    subordinate, yields = _is_subordinate(pieces), not RESULTS.isdisjoint(predicate)
    if not any(words) and pieces[0].has_digit and _is_operator(predicate):
        return None
    event = next((k for k, word in enumerate(words[:-1]) if word in EVENTS), None)
    if event is not None and words[event + 1] in ("of", "that", "to", "for", "we", "until"):
        # `... is not equal to` and `... is less than or equal to` are past the event.
        stated = predicate[0] in (*lexicon.LINKS, "is", "are", "equals", "would", "will", "was")
        if stated and words[-1] not in CONTRASTS and not _has_two_verbs(words[event + 1 :]):
            words = words[:event]
    working = ARITHMETIC | {"over"} if subordinate or yields else set()
    if not (DOUBTS - working).isdisjoint(words) or not (
        subordinate or (REASONS - {"given"}).isdisjoint(words[1:])
    ):
        return None
    if not (subordinate or yields or _FINAL.intersection(predicate)) and _has_claim(words):
        return None
    if _ANSWER.intersection(words) and _has_claim(words):
        return None
    if subordinate and _has_claim(words[_main_clause(words) :]):
        return None
    if _names_letter(pieces, setting):
        return None
    opens_with_value = not words or (
        not words[0] and pieces[0].has_digit and "%" not in pieces[0].text
    )
    if opens_with_value and words and not yields and any(words) and setting.reads(pieces[0].text):
        return [pieces[0].text]
    return (
        [text_of(pieces)] if not any(words_of(pieces)) and opens_with_value and not yields else []
    )


def _is_operator(predicate: Sequence[str]) -> bool:
    """Whether a verb does not agree with the value before it, as in `8 pick 3`."""
    verb = len(predicate) == 1 and predicate[0] in RESULTS | {"take"}
    return verb and not predicate[0].endswith(("s", "ed", "ing", "gave"))


def _main_clause(words: Sequence[str]) -> int:
    """Where the main clause starts in `for n = 10 the mean`."""
    return next((k for k in range(2, len(words)) if words[k] in _MAIN - {"the"}), len(words))


def _has_claim(words: Sequence[str]) -> bool:
    """Whether a value is stated already, as in `the mean is 3 and the variance`."""
    kept = [word for word in words if word not in FILLERS]
    return any(verb in VERBS and not value for verb, value in pairwise(kept))


def _has_two_verbs(words: Sequence[str]) -> bool:
    """Whether an event's description has ended: `of heads is 0.4 and of tails`."""
    verbs = [word for word in words if word in ("is", "are", "equals", "=")]
    return len(verbs) > (words[0] != "of" or verbs == ["="])


def _has_other_unit(pieces: Sequence[Piece], setting: Setting) -> bool:
    inner = (word for piece in pieces for word in (piece.inside or piece.word).lower().split())
    return bool(setting.unit) and any(
        lexicon.is_unit(word) and not setting.is_own_unit(word) for word in inner
    )
