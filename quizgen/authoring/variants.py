"""Turn a draw into a variant: plain data that no longer depends on the author's code."""

import dataclasses
from collections.abc import Callable, Iterator
from itertools import count, product
from string import ascii_lowercase, ascii_uppercase

from msgspec.structs import replace

from quizgen.authoring.data import Data, printed
from quizgen.authoring.drawing import Draw
from quizgen.authoring.images import with_images
from quizgen.authoring.parameters import record, to_python
from quizgen.authoring.problem import Part
from quizgen.authoring.rng import Rng
from quizgen.authoring.texts import always_printed, fill
from quizgen.checker import Choice, MultiChoice, Table, Written
from quizgen.model.figure import Figure
from quizgen.model.paper import Criterion, IssuedPart, Option, Variant

_SPACE = {"choice": 0, "multi_choice": 0, "written": 8}
_USUAL_SPACE = 3


def freeze(draw: Draw, rng: Rng, slot: str, number: int, issued: Variant | None = None) -> Variant:
    """The variant. Labels and the order of choices are kept from the one `issued`, if any."""
    exercise, problem = draw.request.exercise, draw.problem
    earlier = {item.name: item for item in (*issued.items, *issued.retired)} if issued else {}
    taken = {item.label for item in earlier.values()}
    fresh = (label for label in _labels(number) if label not in taken)
    total = sum(part.points for part in draw.parts)
    scale = 1.0 if draw.request.points is None else draw.request.points / total

    parts = []
    for part in draw.parts:
        before = earlier.pop(part.name, None)
        with exercise.blamed(part.name):
            label = before.label if before else next(fresh)
            parts.append(_item(draw, part, label, part.points * scale, rng, before))

    with exercise.blamed("question"):
        fields = [field.name for field in dataclasses.fields(problem)]  # type: ignore[arg-type]
        given = problem.given
        if given is None:
            given = tuple(name for name in always_printed(problem.question) if name in fields)
        offered = {name: getattr(problem, name) for name in given}
        parameters, tables = record({name: getattr(problem, name) for name in fields})
        for name in offered.keys() - set(fields):
            if isinstance(offered[name], Data):
                raise ValueError(f"make the table `{name}` in the draw, so that it is recorded")

        def text(source: str) -> str:
            return with_images(fill(source, problem), exercise.path)

        return Variant(
            slot=slot,
            number=number,
            problem=exercise.id,
            case=draw.request.case,
            title=draw.request.title or exercise.title,
            parameters=parameters,
            data={name: to_python(v) for name, v in offered.items() if not isinstance(v, Data)},
            tables=tables,
            question="\n\n".join([text(problem.question), *(printed(t, number) for t in tables)]),
            figure=_filled(problem.figure, text),
            items=tuple(parts),
            retired=tuple(earlier.values()),
        )


def _labels(number: int) -> Iterator[str]:
    for length in count(1):
        for letters in product(ascii_lowercase, repeat=length):
            yield f"{number}{''.join(letters)}"


def _item(
    draw: Draw, part: Part, label: str, points: float, rng: Rng, before: IssuedPart | None
) -> IssuedPart:
    def text(source: str) -> str:
        return with_images(fill(source, draw.problem, part.values), draw.request.exercise.path)

    answer = part.answer
    options: tuple[Option, ...] = ()
    rubric: tuple[Criterion, ...] = ()
    if isinstance(answer, Choice | MultiChoice):
        order = _order(answer, rng, before)
        answer = answer.arranged({option: text(answer.choices[option]) for option in order})
        options = tuple(map(Option, order, ascii_uppercase, answer.choices.values()))
        if len(set(answer.choices.values())) < len(options):
            raise ValueError("two of its choices read the same")
    prompt = text(part.prompt)
    if isinstance(answer, Table):
        answer = answer.worded(lambda cell: " ".join(text(cell).split()))
        prompt += f"\n\n{answer.markdown}"
    if isinstance(answer, Written):
        rubric = tuple(Criterion(text(step), share) for step, share in answer.rubric)
    elif (result := answer.check(answer.typed_key)).verdict != "correct":
        raise ValueError(f"its own key {answer.typed_key} is {result.verdict}: {result.message}")

    return IssuedPart(
        name=part.name,
        label=label,
        prompt=prompt,
        instructions=answer.instructions,
        points=points,
        space=_SPACE.get(answer.kind, _USUAL_SPACE) if part.space is None else part.space,
        options=options,
        answer=answer.to_data(),
        key=answer.typed_key,
        key_shown=answer.shown_key,
        mistakes=tuple(
            mistake.to_data()
            | {"feedback": text(mistake.feedback), "shown": answer.mistaken(mistake.key).shown_key}
            for mistake in part.mistakes
        ),
        follow=part.follow.to_data() if part.follow else None,
        rubric=rubric,
        solution=text(part.solution),
        figure=_filled(part.figure, text),
    )


def _order(answer: Choice | MultiChoice, rng: Rng, before: IssuedPart | None) -> tuple[str, ...]:
    """The options' ids as shown. A letter that was issued keeps its meaning."""
    if before is None or not before.options:
        return rng.shuffled(answer.choices) if answer.shuffle else tuple(answer.choices)
    issued = [option.id for option in before.options]
    if gone := [option for option in issued if option not in answer.choices]:
        raise ValueError(
            f"the option '{gone[0]}' is on issued papers, so its id must stay; its text may change"
        )
    return (*issued, *(option for option in answer.choices if option not in issued))


def _filled(figure: Figure | None, text: Callable[[str], str]) -> Figure | None:
    return replace(figure, caption=text(figure.caption), alt=text(figure.alt)) if figure else None
