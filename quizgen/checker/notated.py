"""What the kinds written in the notation share: declarations, the key, and judging a text."""

import re
from abc import abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from typing import Any, Self

from quizgen.checker.answer import passing
from quizgen.checker.combining import doubted, judge_chain
from quizgen.checker.errors import KeyProblem, ReadError
from quizgen.checker.evaluation.space import space_of
from quizgen.checker.evaluation.tolerance import is_approximate
from quizgen.checker.evaluation.walker import TooLarge
from quizgen.checker.line_reader import LineReader, Link
from quizgen.checker.memory import remembered, remembering
from quizgen.checker.notation.keys import notation, plain
from quizgen.checker.notation.latex import to_latex
from quizgen.checker.notation.numerals import ASIDE, read_otherwise
from quizgen.checker.notation.reading import (
    PLAIN_NUMBER,
    read_key,
)
from quizgen.checker.notation.scope import Scope
from quizgen.checker.notation.text import to_text
from quizgen.checker.notation.tree import Node
from quizgen.checker.printing import exact, key_markdown, without_long_decimals
from quizgen.checker.prose.modifiers import stated_values
from quizgen.checker.prose.spoken import written
from quizgen.checker.result import CORRECT, TOO_LARGE, Mistake, Result

TRUSTING = ContextVar("trusting", default=False)
"""Set while a key is made that was validated when it was recorded."""
_REMEMBERED_LENGTH = 200
_STEP = re.compile(r"\n|[→⟶]|->|\\(?:to|rightarrow)\b|(?:[=:≈~]|[a-z] ).*[,;.] ")


def texts(values: Any) -> list[str] | None:
    """An option that lists notation, of which one item may be given bare."""
    if values is None:
        return None
    many = isinstance(values, Iterable) and not isinstance(values, str)
    return [notation(value) for value in (values if many else [values])] or None


@remembering
def _printed(tree: Node) -> tuple[str, str]:
    return to_text(tree), to_latex(tree)


class Notated(LineReader):
    """An answer that is read into a tree.

    A kind says how a raw tree becomes its own form (`shape`) and how that is graded (`grade`).
    """

    _wording: Hashable
    _declared: Hashable
    _content: Hashable

    def __init__(
        self,
        key: Any,
        vars: Mapping[str, str] | None = None,
        options: Mapping[str, Any] | None = None,
        *,
        where: Sequence[str] | None = None,
        let: Mapping[str, Any] | None = None,
        n: int | None = None,
    ) -> None:
        where = texts(where)
        let = {name: notation(meaning) for name, meaning in let.items()} if let else {}
        n = None if n is None else int(n)
        super().__init__(key, vars, where=where, let=let or None, n=n, **(options or {}))
        space = space_of(tuple(self._vars.items()), tuple(where or ()), tuple(let.items()), n)
        # Papers often differ only in `let` and `where`, which do not change how a text is read.
        kind = (type(self), repr(options))
        self.__dict__.update(
            space=space,
            _wording=(*kind, space.scope, self.key),
            _declared=(*kind, space),
            _content=(*kind, space, self.key),
        )
        try:
            self.tree: Node = remembered(
                (self._wording, "tree"),
                lambda: self.shape(self.read_key(self.key, space.scope)),
            )
            self.formula = space.expand(self.tree)
            """The key with abbreviations written out."""
            if not TRUSTING.get():
                remembered((self._content, "valid"), self.validate)
        except ReadError as error:
            raise KeyProblem(f"The key {self.key[:80]!r} cannot be used. {error}") from None
        except TooLarge:
            raise KeyProblem(f"The key {self.key[:80]!r} is too large to work out.") from None

    def read_key(self, text: str, scope: Scope) -> Node:
        """The raw tree of a key."""
        return read_key(text, scope)

    @abstractmethod
    def validate(self) -> None:
        """Raise KeyProblem if the key, in `self.tree`, could never be matched."""

    @abstractmethod
    def grade(self, tree: Node) -> Result:
        """The verdict on one reading."""

    @property
    def typed_key(self) -> str:
        return remembered((self._content, "typed"), self._tidy_text)

    def _tidy_text(self) -> str:
        """The tidiest form of the key that is marked right."""
        tidied = exact(self.tree)
        forms = [without_long_decimals(tidied, 6)] if is_approximate(tidied) else []
        texts = (to_text(form) for form in (*forms, tidied) if form != self.tree)
        return next(filter(self.is_right, texts), self.key)

    @property
    def shown_key(self) -> str:
        return key_markdown(self.tree)

    @property
    def _shown(self) -> tuple[str, str]:
        return _printed(self.tree)

    def entries(self) -> Sequence[Node]:
        """The values in the key that a later part may build on."""
        return self.entries_of(self.tree)

    def entries_of(self, tree: Node) -> Sequence[Node]:
        return [self.space.expand(tree)]

    def judge(self, text: str) -> Result:
        if text == self.key and self.key_is_an_answer:
            return Result("correct", "equal", CORRECT.message, *self._shown, 1.0)
        if len(text) > _REMEMBERED_LENGTH:
            return self._judge(text)
        return remembered((self._content, "judged", text), lambda: self._judge(text))

    @property
    def key_is_an_answer(self) -> bool:
        """Whether a student may type the key just as the author did."""
        return True

    def _judge(self, text: str) -> Result:
        if self.kind == "number" and PLAIN_NUMBER.fullmatch(text):  # the commonest answer
            return self._judge_tree(read_key(text, self.space.scope))
        line, links = self._line(text)
        result = self._judge_chain(links)
        for again, offered in line.restated:
            other = self._judge_part(again)
            agrees = other.verdict == "correct" or (other.is_near_miss and not offered)
            if agrees != passing(result) or (offered and not agrees):
                return doubted(result, "This gives two values that differ; give one answer.")
        if result.verdict == "correct":
            return result
        if self.kind == "number" and (aside := ASIDE.fullmatch(line.answer)):
            first, second = map(self._judge_part, aside.groups())
            if first.verdict == second.verdict == "correct":
                return first
        if self.kind in ("expression", "proportional") and line.rest and line.ranged:
            ranged = self._judge_part(line.ranged)
            if ranged.verdict == "correct":
                return ranged
        if result.verdict == "incorrect":
            others = [*line.others, *read_otherwise(line.answer), *self._with_range(text)]
            others += stated_values(text, self._prose_setting(bool)) if _STEP.search(text) else []
            others += [text.replace("=>", ">=")] if "=>" in text else []
            others += [line.ranged] if line.rest and line.ranged else []
            if any(self._judge_part(other).verdict == "correct" for other in dict.fromkeys(others)):
                return doubted(result, "This can be read in two ways; give the answer alone.")
        return result

    def _judge_part(self, text: str) -> Result:
        try:
            return self._judge_chain(self._links(written(text, self._prose_setting(bool))))
        except ReadError as error:
            return Result("invalid", error.reason, str(error))

    def _judge_chain(self, links: Sequence[Link]) -> Result:
        return judge_chain(links, self._judge_tree, self.space.scope)

    def _judge_tree(self, raw: Node) -> Result:
        shown = ("", "")
        try:
            tree = self.shape(raw)
            if tree == self.tree and "without" not in self._options:
                shown, result = self._shown, CORRECT
            else:
                shown = _printed(tree)
                result = self.grade(tree)
        except ReadError as error:
            result = Result("invalid", error.reason, str(error))
        except TooLarge:
            result = TOO_LARGE
        return Result(result.verdict, result.reason, result.message, *shown, result.credit)

    def mistaken(self, key: Any) -> Self:
        key = plain(key)
        return remembered((self._declared, "mistaken", key), lambda: self.loosened(key))

    def loosened(self, key: Any) -> Self:
        """This answer with another key, and no demand on the form that it is written in."""
        demands = ("also", "without", "solved")
        options = {name: value for name, value in self._options.items() if name not in demands}
        return self.from_data({"key": key, "vars": self._vars, "options": options})

    def collides(self, mistake: Mistake) -> bool:
        return self.passes(mistake.key)

    def passes(self, key: Any) -> bool:
        """Whether another key of this kind would be marked right, or as only rounded."""
        question = (self._content, "passes", plain(key))
        return remembered(question, lambda: self.is_near(self.mistaken(key)))

    def is_near(self, other: Self) -> bool:
        # As it is typed: 23/25 is plainly not 11/12, but 0.92 may be it, rounded.
        return passing(self.check(other.typed_key))
