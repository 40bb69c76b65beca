"""One of several options, answered by its letter."""

import re
from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from types import MappingProxyType
from typing import Any, Self

from quizgen.checker.answer import Answer
from quizgen.checker.errors import KeyProblem, ReadError
from quizgen.checker.notation.lexicon import GRAMMAR, REASONS
from quizgen.checker.notation.numerals import visible
from quizgen.checker.notation.scope import scope_of
from quizgen.checker.notation.vocabulary import GREEK
from quizgen.checker.prose.lines import final_answer
from quizgen.checker.prose.pieces import Setting
from quizgen.checker.result import Result

_FILLER = re.compile(
    r"\\[a-z]+|\b(?:and|options?|choices?|answers?|letters?|only|both|the|is|are)\b", re.IGNORECASE
)
_LETTERS = re.compile(r"[A-Za-z](?:, ?[A-Za-z])+")
_BETWEEN = re.compile(r"[,;]|\band\b")
_NONE = ("none", "noneofthem", "noneofthese", "noneoftheabove", "nothing", "∅")
_ARTICLE = re.compile(r"^(?:[Tt]he|[Aa]n?) (?=[a-z]\w)")
_SPELLED = str.maketrans({**GREEK, **dict.fromkeys("$*`_{}\\", "")})
_LETTER_AND_TEXT = (
    re.compile(r"\W*(?P<letter>[A-Za-z])\b[\s).:,\-–—]+\(?(?P<words>.+?)\)?", re.DOTALL),
    re.compile(r"\W*(?P<letter>[A-Za-z])\s*[).:\-–]\s*(?P<words>.+)", re.DOTALL),
    re.compile(r"(?P<words>.+?)(?:, ?| \()(?P<letter>[A-Za-z])\)?\.?", re.DOTALL),
)
_REASON = re.compile(rf"(?i)\b(?:{'|'.join(sorted(REASONS))}|as|by)\b")
_ENDORSED = r"\W*$| (?:because|since|as|too|also)\b| is (?:also|true|right|correct)\b"


def _bare(text: str) -> str:
    """A text without its markup, case and spacing."""
    return "".join(text.strip().rstrip(".").translate(_SPELLED).split()).casefold()


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _opening(option: str) -> str:
    """An option's words up to its first stop or formula: `Yes` or `Do not reject`."""
    opening = re.match(r"[^\W\d]+(?: [^\W\d]+)*(?=\s*[:;,.($])", option)
    return _bare(opening[0]) if opening else ""


class Choice(Answer):
    kind = "choice"

    def __init__(self, choices: Mapping[str, str], key: Any, shuffle: bool = True) -> None:
        if not isinstance(choices, Mapping) or not 2 <= len(choices) <= len(ascii_uppercase):
            raise KeyProblem("Give 2 to 26 choices, as a mapping from id to text.")
        if not all(isinstance(id, str) and id.strip() and "," not in id for id in choices):
            raise KeyProblem("The id of a choice is text without a comma.")
        self.choices: Mapping[str, str] = MappingProxyType(dict(choices))
        self.shuffle = bool(shuffle)
        self.letters = dict(zip(choices, ascii_uppercase, strict=False))
        self.right = self.ids(key)
        self.validate()
        # Pairs, because a JSON object need not keep its order.
        pairs = [[id, text] for id, text in choices.items()]
        super().__init__(", ".join(sorted(self.right)), choices=pairs, shuffle=self.shuffle)

    def validate(self) -> None:
        if len(self.right) != 1:
            raise KeyProblem("A Choice has one right option; use MultiChoice for any other number.")

    def ids(self, key: Any) -> frozenset[str]:
        """The options that a key names."""
        named = [id.strip() for id in key.split(",")] if isinstance(key, str) else list(key)
        if named == ["none"] and "none" not in self.choices:
            return frozenset()
        for id in named:
            if id and id not in self.choices:
                raise KeyProblem(f"{id!r} is not among the choices {', '.join(self.choices)}.")
        return frozenset(filter(None, named))

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        """Also takes a case that gives letters for its key, and a list or count of choices."""
        options, key = data.get("options") or {}, data["key"]
        given = options.get("choices", options.get("count", len(ascii_uppercase)))
        if isinstance(given, int):
            given = ascii_uppercase[:given]
        if isinstance(given, Sequence) and all(isinstance(text, str) for text in given):
            given = zip(ascii_uppercase, given, strict=False)
        choices = dict(given)
        try:
            return cls(choices, key, options.get("shuffle", True))
        except KeyProblem:
            if "shuffle" in options:  # our own record, whose key holds ids
                raise
            lettered = cls(choices, next(iter(choices)))
            return cls(choices, lettered.picked(key if isinstance(key, str) else ",".join(key)))

    def with_key(self, key: Any) -> Self:
        return type(self)(self.choices, key, self.shuffle)

    def arranged(self, choices: Mapping[str, str]) -> Self:
        """The same question with its options in this order and these words."""
        if choices.keys() != self.choices.keys():
            raise KeyProblem("An arrangement must hold the same option ids.")
        return type(self)(choices, self.right, self.shuffle)

    def picked(self, text: str) -> frozenset[str]:
        """The options that a student's line names, whatever working or reason it holds."""
        text = visible(text)
        try:
            return self._named(text)
        except ReadError:
            line = final_answer(text, Setting(self.kind, scope_of(()), self._names_any))
            if line is None:
                raise
        picked = self._named(line.answer)
        others = [*line.others, *(again for again, _ in line.restated)]
        if any(self._named(o) != picked for o in others) or self._has_rival(picked, line.rest):
            raise ReadError("ambiguous", "This points to different options; give the letter alone.")
        return picked

    def _names_any(self, text: str) -> bool:
        try:
            return len(self._named(text)) == 1 or self.kind != "choice"
        except ReadError:
            return False

    def _has_rival(self, picked: frozenset[str], rest: str) -> bool:
        """Whether what trails the answer puts forward another option. A reason may mention one."""
        others = self.choices.keys() - picked
        letter = f"(?<![\\w(])[{''.join(self.letters[id] for id in others) or '#'}]\\b(?![('])"
        comment, *reason = _REASON.split(rest, maxsplit=1)
        if re.search(rf"(?:and|or|also|so|[,;.]) {letter}(?:{_ENDORSED})", rest):
            return True
        own = {word for id in picked for word in _words(self.choices[id])}
        foreign = {word for id in others for word in _words(self.choices[id])} - own - GRAMMAR
        if re.search(letter, comment) or not foreign.isdisjoint(_words(comment)):
            return True
        return any(_bare(part) == _bare(self.choices[id]) for part in reason for id in others)

    def _named(self, text: str) -> frozenset[str]:
        """The options that a text names by their letters, their own words or both."""
        text = text.strip()
        by_letter = {letter: id for id, letter in self.letters.items()}
        bare = _bare(text)
        if bare.upper() in by_letter:
            return frozenset([by_letter[bare.upper()]])
        texts = {id: _bare(words) for id, words in self.choices.items()}
        holders = [id for id in texts if bare in texts[id]]
        by_words = [id for id in holders if texts[id] == bare]
        worded = not set(bare.upper()) <= {*by_letter, ","}
        if not by_words and worded:
            by_words = [id for id in holders if _opening(self.choices[id]) == bare]
        if not by_words and worded:
            cut = {id: _ARTICLE.sub("", self.choices[id]) for id in holders}
            by_words = [id for id, words in cut.items() if _bare(words) == bare]
        if len(by_words) == 1 and bare:
            return frozenset(by_words)
        for both in filter(None, (pattern.fullmatch(text) for pattern in _LETTER_AND_TEXT)):
            id, words = by_letter.get(both["letter"].upper(), ""), _bare(both["words"])
            if id and words[1:] and words in (texts[id], _opening(self.choices[id])):
                return frozenset([id])
        if not worded and _LETTERS.fullmatch(text):
            return frozenset([by_letter[letter] for letter in bare.upper().split(",")])
        listed = [_bare(part) for part in _BETWEEN.split(text) if part.strip()]
        by_text = {words: id for id, words in texts.items()}
        if listed[1:] and all(part[1:] and part in by_text for part in listed):
            return frozenset(by_text[part] for part in listed)
        if text.strip() == "{}" or bare in _NONE:
            return frozenset()
        rest = _FILLER.sub(" ", re.sub(r"^\s*c(?=\([\"'])", "", text))
        letters = "".join(re.findall(r"[^\W_]", rest)).upper()
        repeated = any(len(set(word)) < len(word) for word in re.findall(r"\w+", rest.upper()))
        spoken = len(rest.split()) > 1 and any(w[1:] and w in GRAMMAR for w in rest.split())
        prose = (
            repeated
            or spoken
            or re.search(r"\b(?:or|not|no)\b|[¬≠<>×✕-✘❌☐]|\w\s*(?:-|–|\.\.+)\s*\w", rest, re.I)
        )
        if not letters or prose or not set(letters) <= by_letter.keys():
            last = ascii_uppercase[len(self.choices) - 1]
            raise ReadError("unknown_choice", f"Answer with letters from A to {last}.")
        return frozenset(by_letter[letter] for letter in letters)

    def spell(self, ids: frozenset[str]) -> str:
        return ", ".join(sorted([self.letters[id] for id in ids])) or "none"

    def _shown(self, picked: frozenset[str]) -> tuple[str, str]:
        letters = self.spell(picked)
        return letters, rf"\text{{{letters}}}"

    def shown_readings(self, text: str) -> list[tuple[str, str]]:
        result = self.judge(text)
        return [(result.read_as, result.read_latex)]

    def verdict(self, picked: frozenset[str], credit: float) -> Result:
        read = self._shown(picked)
        if picked == self.right:
            return Result("correct", "equal", "Correct.", *read, 1.0)
        if credit:
            return Result("incorrect", "partial", "This is partly right.", *read, credit)
        return Result("incorrect", "different", "This is not the right choice.", *read)

    def judge(self, text: str) -> Result:
        picked = self.picked(text)
        if len(picked) != 1:
            raise ReadError("one_choice", "Give exactly one letter.")
        return self.verdict(picked, 0.0)

    @property
    def typed_key(self) -> str:
        return self.spell(self.right)

    @property
    def shown_key(self) -> str:
        return self.typed_key

    @property
    def instructions(self) -> str:
        return "One letter."

    def confirms(self, value: Any, error: float = 0.0) -> bool:
        return self.ids(value) == self.right
