"""What a notebook's template is given: Markdown that any editor shows, and data as Python."""

import base64
import builtins
import html
import keyword
import pprint
import re
from typing import Any

from quizgen.model.figure import Figure
from quizgen.model.paper import Heading, IssuedPart, Paper
from quizgen.model.shown import ShownExercise, ShownPart, shown
from quizgen.render.look import Look

View = dict[str, Any]

_TAKEN = frozenset([*keyword.kwlist, *vars(builtins), "answer", "show", "STUDENT_ID"])
_MARKUP = re.compile(r"[\\`*\[\]<>$~|]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")


def literal(text: str) -> str:
    """Markdown that shows plain text as it is, on one line."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def heading_view(look: Look, heading: Heading) -> View:
    return {
        "title": literal(heading.title),
        "course": literal(heading.course),
        "date": literal(heading.date),
        "instructions": look.expand(heading.instructions),
    }


def exercise_view(look: Look, exercise: ShownExercise) -> View:
    data = {name + "_" * (name in _TAKEN): value for name, value in exercise.data.items()}
    return {
        "number": exercise.number,
        "title": look.expand(exercise.title),
        "question": look.expand(exercise.question),
        "figure": _picture(look, exercise.figure),
        "data": data,
        "code": "\n".join(_assignment(name, value) for name, value in data.items()),
        "parts": [_part_view(look, part) for part in exercise.items],
    }


def worked_views(look: Look, paper: Paper) -> list[View]:
    """The exercises as the student has them, with each part's key added."""
    keys = {part.label: _key_view(look, part) for _, part in paper.parts()}
    views = [exercise_view(look, exercise) for exercise in shown(paper).variants]
    return [view | {"parts": [p | keys[p["label"]] for p in view["parts"]]} for view in views]


def _part_view(look: Look, part: ShownPart) -> View:
    return {
        "label": part.label,
        "points": part.points,
        "prompt": look.expand(part.prompt),
        "instructions": look.expand(part.instructions),
        "options": [{"letter": o.letter, "text": look.expand(o.text)} for o in part.options],
    }


def _key_view(look: Look, part: IssuedPart) -> View:
    return {
        "key": part.key,
        "key_shown": look.expand(part.key_shown),
        "solution": look.expand(part.solution),
        "figure": _picture(look, part.figure),
        "rubric": [
            {"text": look.expand(step.text), "points": step.share * part.points}
            for step in part.rubric
        ],
        "mistakes": [
            {name: look.expand(mistake[name]) for name in ("shown", "feedback")}
            | {"points": mistake.get("credit", 0) * part.points}
            for mistake in part.mistakes
        ],
    }


def _assignment(name: str, value: object) -> str:
    indent = len(name) + 3
    lines = pprint.pformat(value, width=88 - indent, compact=True)
    return f"{name} = " + lines.replace("\n", "\n" + " " * indent)


def _picture(look: Look, figure: Figure | None) -> str:
    """An inline image, since a cell's attachments are lost when its text is copied."""
    if figure is None:
        return ""
    from quizgen.render.figures.drawing import figure_svg

    drawing = base64.b64encode(figure_svg(figure, look).encode()).decode()
    # An editor would typeset math even inside the tag.
    words = html.escape(" ".join(figure.caption.replace("$", "").split()))
    image = f'<img alt="{words}" src="data:image/svg+xml;base64,{drawing}">'
    return f"{image}\n\n{look.expand(figure.caption)}"
