"""What a notebook's template is given: Markdown that any editor shows, and data as Python."""

import base64
import builtins
import html
import keyword
import pprint
import re
from typing import Any

from quizgen.model.figure import Figure
from quizgen.model.images import LINK
from quizgen.model.paper import Heading, IssuedPart, Paper
from quizgen.model.shown import ShownExercise, ShownPart, shown
from quizgen.render.look import Look
from quizgen.render.markdown import image_tag, plain_alts
from quizgen.render.notebook.tables import arguments, loader_source, variables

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
        "instructions": _text(look, heading.instructions),
    }


def exercise_view(look: Look, exercise: ShownExercise) -> View:
    columns = variables(exercise.tables, _free)
    tables = list(zip(exercise.tables, columns, strict=True))
    data = {_free(name): value for name, value in exercise.data.items()}
    packed = [arguments(table, _free(table.name), names) for table, names in tables]
    loads = [f"globals().update(_table{each})" for each in packed]
    return {
        "number": exercise.number,
        "title": _text(look, exercise.title),
        "question": _text(look, exercise.question),
        "figure": _picture(look, exercise.figure),
        "data": data,
        "code": "\n".join(_assignment(name, value) for name, value in data.items()),
        "tables": [{"name": _free(table.name), "columns": names} for table, names in tables],
        "packed": packed,
        "loader": "\n".join([loader_source(), "\n", *loads]) if tables else "",
        "parts": [_part_view(look, part) for part in exercise.items],
    }


def _free(name: str) -> str:
    return name + "_" * (name in _TAKEN)


def _text(look: Look, markdown: str) -> str:
    """Images are tags, since some editors refuse an SVG's data in a Markdown link."""
    return LINK.sub(
        lambda link: image_tag(link[2], html.unescape(link[1]).replace("$", "")),
        look.expand(plain_alts(markdown)),
    )


def worked_views(look: Look, paper: Paper) -> list[View]:
    """The exercises as the student has them, with each part's key added."""
    keys = {part.label: _key_view(look, part) for _, part in paper.parts()}
    views = [exercise_view(look, exercise) for exercise in shown(paper).variants]
    return [view | {"parts": [p | keys[p["label"]] for p in view["parts"]]} for view in views]


def _part_view(look: Look, part: ShownPart) -> View:
    return {
        "label": part.label,
        "points": part.points,
        "prompt": _text(look, part.prompt),
        "instructions": _text(look, part.instructions),
        "options": [{"letter": o.letter, "text": _text(look, o.text)} for o in part.options],
    }


def _key_view(look: Look, part: IssuedPart) -> View:
    return {
        "key": part.key,
        "key_shown": _text(look, part.key_shown),
        "solution": _text(look, part.solution),
        "figure": _picture(look, part.figure),
        "rubric": [
            {"text": _text(look, step.text), "points": step.share * part.points}
            for step in part.rubric
        ],
        "mistakes": [
            {name: _text(look, mistake[name]) for name in ("shown", "feedback")}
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
    words = html.escape(" ".join((figure.alt or figure.caption).replace("$", "").split()))
    image = f'<img alt="{words}" src="data:image/svg+xml;base64,{drawing}">'
    return f"{image}\n\n{_text(look, figure.caption)}"
