"""A table to fill in. Each blank is a number or a formula, and earns an equal share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

from quizgen.checker import instructions
from quizgen.checker.errors import KeyProblem, ReadError
from quizgen.checker.kinds.expression import Expression
from quizgen.checker.kinds.follow_through import Earlier, FollowThrough, WithCells
from quizgen.checker.kinds.number import Number
from quizgen.checker.kinds.table_layout import Blank, as_markdown, blank_name, laid_out
from quizgen.checker.kinds.table_reading import by_name, read_cells
from quizgen.checker.notated import Notated
from quizgen.checker.notation.keys import Plain, notation, plain
from quizgen.checker.notation.reading import read_formula
from quizgen.checker.notation.scope import scope_of
from quizgen.checker.notation.text import to_text
from quizgen.checker.notation.tree import Node, names_in, substitute
from quizgen.checker.result import CORRECT, Mistake, Result

_FOLLOWS = "Every value is right, or follows correctly from your earlier answers."


class Table(WithCells):
    kind = "table"

    def __init__(
        self,
        rows: Any,
        vars: Mapping[str, str] | None = None,
        *,
        rtol: float | None = None,
        key: Any = None,
        **declarations: Any,
    ) -> None:
        """`rows` is a Markdown table or a list of rows. With `key`, its blanks hold only names."""
        declared = Expression("0", vars, **declarations)
        self._space = declared.space
        if key is None:
            rows, keys = laid_out(rows, self._space.scope.declared)
        self.rows = tuple(map(tuple, rows))
        self.names = [name for row in self.rows for cell in row if (name := blank_name(cell))]
        self._keys = keys if key is None else self.keys_by_name(key)
        if missing := [name for name in self.names if name not in self._keys]:
            raise KeyProblem(f"The blank {missing[0]} has no key.")
        self._trees = {name: self._tree(name, text) for name, text in self._keys.items()}
        values = _resolved(self._trees)
        self.cells: dict[str, Notated] = {
            name: Expression(to_text(values[name]), vars, **declarations)
            if names_in(self._space.expand(values[name]))
            else Number(to_text(values[name]), vars=vars, rtol=rtol, **declarations)
            for name in self.names
        }
        self._mistaken: dict[object, Self] = {}
        options = {"rows": list(map(list, self.rows)), "rtol": rtol, **declared._options}
        super().__init__(_listed(self._keys), vars, **options)

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        """Also takes a case whose key is the table itself, in Markdown."""
        options = dict(data.get("options") or {})
        if "rows" not in options:
            return cls(data["key"], data.get("vars"), **options)
        return cls(options.pop("rows"), data.get("vars"), key=data["key"], **options)

    def keys_by_name(self, key: Any) -> dict[str, str]:
        """Keys for some blanks by name, for all of them along the rows, or one for every blank."""
        if isinstance(key, Mapping):
            if unknown := key.keys() - self.names:
                raise KeyProblem(f"{min(unknown)} is not among the blanks {', '.join(self.names)}.")
            return {name: notation(value) for name, value in key.items()}
        key = plain(key)
        if isinstance(key, str):
            try:
                named = by_name(key, self.names)
                return named or dict(zip(self.names, _spread(key, self), strict=True))
            except ReadError as error:
                raise KeyProblem(f"The key {key[:80]!r} cannot be used. {error}") from None
        if len(values := _flat(key)) != len(self.names):
            raise KeyProblem(f"Give {len(self.names)} values along the rows, or name the blanks.")
        return dict(zip(self.names, values, strict=True))

    def _tree(self, name: str, text: str) -> Node:
        scope = self._space.scope
        try:
            return read_formula(text, scope_of((*scope.variables, *self.names), scope.samples))
        except ReadError as error:
            raise KeyProblem(f"The key of {name}, {text[:80]!r}, cannot be used. {error}") from None

    def _with(self, rows: Any, key: Any) -> Self:
        return type(self)(vars=self._vars, **(self._options | {"rows": rows, "key": key}))

    def worded(self, words: Callable[[str], str]) -> Self:
        """The same table with each given cell's text passed through `words`."""
        rows = [[cell if blank_name(cell) else words(cell) for cell in row] for row in self.rows]
        return self._with(rows, self._keys)

    def with_key(self, key: Any) -> Self:
        return self._with(self.rows, self._keys | self.keys_by_name(key))

    def mistaken(self, key: Any) -> Self:
        """A table of only those blanks that the mistake names."""
        named = self.keys_by_name(key)
        if (asked := tuple(named.items())) not in self._mistaken:
            cells = self.with_key(key).cells
            blanks = [Blank(cells[name].key, name) for name in named]
            self._mistaken[asked] = self._with(*laid_out([[""] * len(blanks), blanks], ()))
        return self._mistaken[asked]

    def collides(self, mistake: Mistake) -> bool:
        try:
            wrong = self.mistaken(mistake.key).cells
        except KeyProblem:
            if any(self.rows[0]):
                raise
            return False  # this is itself a mistake, in other blanks
        return all(self.cells[name].passes(cell.key) for name, cell in wrong.items())

    def texts(self, text: str) -> dict[str, str]:
        return read_cells(text, self.rows)

    def judge(self, text: str) -> Result:
        return self.following(text, lambda name, typed: None)

    def following(self, text: str, rule: Callable[[str, Earlier], Result | None]) -> Result:
        return self._whole(self._by_cell(self.texts(text), rule))

    def _by_cell(
        self, texts: Mapping[str, str], rule: Callable[[str, Earlier], Result | None]
    ) -> dict[str, Result]:
        typed = {name: (cell, texts[name]) for name, cell in self.cells.items()}
        results = {}
        for name, (cell, text) in typed.items():
            result = cell.check(text)
            if result.verdict != "correct" and result.reason != "blank":
                if uses := names_in(self._trees[name]).intersection(self.names):
                    own = FollowThrough(self._keys[name], {other: other for other in sorted(uses)})
                    result = own.check(cell, text, typed) or result
                result = result if result.verdict == "correct" else rule(name, typed) or result
            results[name] = result
        return results

    def _explain(self, result: Result, text: str, mistakes: Iterable[Mistake]) -> Result:
        """A named mistake's credit is a share of the blanks that it names."""
        texts, made = self.texts(text), None
        results = self._by_cell(texts, lambda name, typed: None) if mistakes else {}
        for mistake in mistakes:
            cells = self.mistaken(mistake.key).cells
            wrong = [n for n in cells if results[n].verdict == "incorrect"]
            wrong = [n for n in wrong if not results[n].is_near_miss or texts[n] in ("0", "1")]
            if wrong and all(cell.is_right(texts[name]) for name, cell in cells.items()):
                made = made or mistake
                for name in wrong:
                    credit = max(results[name].credit, mistake.credit)
                    results[name] = replace(results[name], reason="mistake", credit=credit)
        if made is None:
            return result
        whole = replace(self._whole(results), mistake=made)
        return whole if whole.is_near_miss else replace(whole, reason="mistake")

    def _whole(self, results: Mapping[str, Result]) -> Result:
        read = _shown({name: (r.read_as, r.read_latex) for name, r in results.items() if r.read_as})
        credit = sum(result.credit for result in results.values()) / len(results)
        empty = [name for name, result in results.items() if result.reason == "blank"]
        if len(empty) == len(results):
            return results[empty[0]]
        given = {name: result for name, result in results.items() if name not in empty}
        for name, result in sorted(given.items(), key=lambda item: item[1].is_near_miss):
            if result.verdict in ("invalid", "undecided") or result.is_near_miss:
                message = f"Look again at {name}. {result.message}"
                return Result(result.verdict, result.reason, message, *read, credit)
        wrong = [name for name, result in given.items() if result.verdict != "correct"]
        reasons = {result.reason for result in results.values()}
        if not wrong and not empty:
            if "follow_through" in reasons:
                return Result("correct", "follow_through", _FOLLOWS, *read, credit)
            reason = "close" if "close" in reasons else "equal"
            return Result("correct", reason, CORRECT.message, *read, 1.0)
        steps = [f"Work out {_joined(wrong)} again."] if wrong else []
        steps += [f"Fill in {_joined(empty)}."] if empty else []
        earned = len(given) - len(wrong)
        message = " ".join([f"You have credit for {earned} of {len(results)} blanks.", *steps])
        return Result("incorrect", "partial" if credit else "different", message, *read, credit)

    def shown_readings(self, text: str) -> list[tuple[str, str]]:
        found: dict[str, list[tuple[str, str]]] = {}
        for name, typed in self.texts(text).items():
            try:
                found |= {name: self.cells[name].read_as(typed)} if typed else {}
            except ReadError as error:
                raise ReadError(error.reason, f"Look again at {name}. {error}") from None
        both = (_shown({name: each[end] for name, each in found.items()}) for end in (0, -1))
        return list(dict.fromkeys(both)) if found else []

    @property
    def markdown(self) -> str:
        """The table as a student sees it."""
        return as_markdown(self.rows)

    @property
    def typed_key(self) -> str:
        return _listed({name: cell.typed_key for name, cell in self.cells.items()})

    @property
    def shown_key(self) -> str:
        return "; ".join(
            f"**{name}** = " + (f"${c.short_latex}$" if isinstance(c, Number) else c.shown_key)
            for name, c in self.cells.items()
        )

    @property
    def instructions(self) -> str:
        example = ", ".join(f"{name} = ..." for name in self.names[:2])
        return (
            f"A value for each blank{instructions.in_names(self._space)}, {instructions.PRECISION};"
            f" the blanks count equally. If you type, write `{example}`."
        )

    def confirms(self, value: Any, error: float = 0.0) -> bool:
        """`value` gives every blank, by name or along the rows."""
        found = value if isinstance(value, Mapping) else self.keys_by_name(value)
        if found.keys() != self.cells.keys():
            raise KeyProblem(f"An audit of this table must give {_joined(self.names)}.")
        return all(self.cells[name].confirms(each, error) for name, each in found.items())


def _spread(key: str, table: Table) -> Sequence[str]:
    if "," not in key and ";" not in key:
        return [key] * len(table.names)
    return list(table.texts(key).values())


def _flat(key: Plain) -> list[str]:
    return [key] if isinstance(key, str) else [text for item in key for text in _flat(item)]


def _resolved(trees: Mapping[str, Node]) -> dict[str, Node]:
    """The keys, with the other blanks that they name written out."""
    done: dict[str, Node] = {}
    while waiting := [name for name in trees if name not in done]:
        ready = [name for name in waiting if names_in(trees[name]).isdisjoint(waiting)]
        if not ready:
            raise KeyProblem(f"The keys of {_joined(waiting)} name one another in a circle.")
        done |= {name: substitute(trees[name], done) for name in ready}
    return done


def _listed(texts: Mapping[str, str]) -> str:
    return "; ".join(f"{name} = {text}" for name, text in texts.items())


def _shown(cells: Mapping[str, tuple[str, str]]) -> tuple[str, str]:
    pairs = (rf"\text{{{name.replace('_', ' ')}}} = {tex}" for name, (_, tex) in cells.items())
    texts = {name: text for name, (text, _) in cells.items()}
    return _listed(texts), r",\enspace ".join(pairs)


def _joined(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
