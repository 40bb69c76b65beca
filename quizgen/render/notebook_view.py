"""What a notebook's template is given. A student's view has no field that holds a key."""

import base64
import builtins
import html
import keyword
import pprint
import re
from typing import Any

from quizgen.model.figure import Figure
from quizgen.model.paper import Heading, Item, Variant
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


def exercise_view(look: Look, variant: Variant, key: bool = False) -> View:
    data = {name + "_" * (name in _TAKEN): value for name, value in variant.data.items()}
    return {
        "number": variant.number,
        "title": look.expand(variant.title),
        "question": look.expand(variant.question),
        "figure": _picture(look, variant.figure),
        "data": data,
        "code": "\n".join(_assignment(name, value) for name, value in data.items()),
        "parts": [
            _part_view(look, item) | (_key_view(look, item) if key else {})
            for item in variant.items
        ],
    }


def _part_view(look: Look, item: Item) -> View:
    return {
        "label": item.label,
        "points": item.points,
        "prompt": look.expand(item.prompt),
        "instructions": look.expand(item.instructions),
        "options": [{"letter": o.letter, "text": look.expand(o.text)} for o in item.options],
    }


def _key_view(look: Look, item: Item) -> View:
    return {
        "key": item.key,
        "key_shown": look.expand(item.key_shown),
        "solution": look.expand(item.solution),
        "figure": _picture(look, item.figure),
        "rubric": [
            {"text": look.expand(step.text), "points": step.share * item.points}
            for step in item.rubric
        ],
        "mistakes": [
            {name: look.expand(mistake[name]) for name in ("shown", "feedback")}
            | {"points": mistake.get("credit", 0) * item.points}
            for mistake in item.mistakes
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
    from quizgen.render.figure import figure_svg

    drawing = base64.b64encode(figure_svg(figure, look).encode()).decode()
    # An editor would typeset math even inside the tag.
    words = html.escape(" ".join(figure.caption.replace("$", "").split()))
    image = f'<img alt="{words}" src="data:image/svg+xml;base64,{drawing}">'
    return f"{image}\n\n{look.expand(figure.caption)}"
