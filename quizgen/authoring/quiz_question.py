"""Make an exercise of a question that is written in the quiz file, with no Python."""

import dataclasses
import hashlib
import keyword
import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import msgspec

from quizgen.authoring.exercise import Exercise
from quizgen.authoring.parameters import substitute
from quizgen.authoring.problem import Part, Problem
from quizgen.authoring.rng import Rng, require
from quizgen.authoring.texts import environment
from quizgen.checker import KINDS, Answer, Mistake
from quizgen.checker.distribution_functions import with_values
from quizgen.model.errors import QuizgenError
from quizgen.model.quiz_question import InlinePart, InlineQuestion, Span, Value


def inline_exercise(written: InlineQuestion, exercise_id: str, path: Path) -> Exercise:
    for name in written.parameters:
        if not name.isidentifier() or keyword.iskeyword(name) or hasattr(Problem, name):
            raise QuizgenError(f"'{name}' cannot be the name of a parameter. Choose another.")

    def draw(cls: Callable[..., Problem], rng: Rng) -> Problem:
        values = {name: _drawn(source, rng) for name, source in written.parameters.items()}
        for condition in written.require:
            require(environment().compile_expression(condition)(**values))
        return cls(*values.values())

    def parts(self: Problem) -> Iterator[Part]:
        if not written.part:
            yield _part(written, "answer", vars(self))
        for number, part in enumerate(written.part, 1):
            yield _part(part, part.name or f"part{number}", vars(self))

    problem = dataclasses.make_dataclass(
        "Inline",
        list(written.parameters),
        bases=(Problem,),
        namespace={"question": written.question, "draw": classmethod(draw), "parts": parts},
        frozen=True,
    )
    problem.__doc__ = written.title or "Question"
    digest = hashlib.sha256(msgspec.json.encode(written)).hexdigest()[:16]
    return Exercise(exercise_id, problem, path, digest)


def _exact(value: Value | Fraction) -> int | str | Fraction:
    if isinstance(value, float) or (isinstance(value, str) and re.fullmatch(r"-?\d+/\d+", value)):
        value = Fraction(str(value))
    return value.numerator if isinstance(value, Fraction) and value.denominator == 1 else value


def _drawn(source: Value | list[Value] | Span, rng: Rng) -> int | str | Fraction:
    if isinstance(source, Span):
        return _exact(rng.decimal(source.start, source.to, source.step))
    return _exact(rng.choice(source) if isinstance(source, list) else source)


def _part(written: InlinePart, name: str, values: dict[str, object]) -> Part:
    def substituted(key: Any) -> Any:
        is_notation = isinstance(key, str) and not written.choices
        return with_values(substitute(key, values)) if is_notation else key

    return Part(
        name,
        prompt=written.prompt,
        answer=_answer(written, substituted(written.key)),
        solution=written.solution,
        mistakes=[Mistake(substituted(m.key), m.feedback, m.credit) for m in written.mistakes],
        points=written.points or 1,
    )


def _answer(written: InlinePart, key: Any) -> Answer:
    kind = written.kind or _implied_kind(written)
    if kind not in KINDS:
        raise ValueError(f"there is no kind '{kind}'; the kinds are {', '.join(KINDS)}")
    make: Callable[..., Answer] = KINDS[kind]
    if kind == "written":
        return make(written.rubric or ["A complete and correct answer."])
    if key is None:
        raise ValueError("it needs a `key`, or a `rubric` if a person is to mark it")
    if written.choices:
        return make(written.choices, key=key, **written.options)
    return make(key, **({"vars": written.vars} if written.vars else {}), **written.options)


def _implied_kind(written: InlinePart) -> str:
    if written.choices:
        return "multi_choice" if isinstance(written.key, list) else "choice"
    if written.rubric:
        return "written"
    return "expression" if written.vars else "number"
