"""Between an answer's text and the boxes that show it. The page's script joins them alike."""

from flask import request

from quizgen.grading.online.sittings import typed_text
from quizgen.model.shown import ShownPart


def posted_answer(part: ShownPart) -> str:
    """Ticked options give `A, C`, and a table a line such as `B = 15` for each blank filled."""
    values = request.form.getlist(f"answer-{part.label}")
    if not part.table:
        return typed_text(part, ", ".join(values))
    names = (cell.text for row in part.table for cell in row if cell.blank)
    lines = (f"{name} = {value}" for name, value in zip(names, values, strict=False) if value)
    return typed_text(part, "\n".join(lines))


def cells_of(text: str) -> dict[str, str]:
    """Exactly as they were typed, however unfinished."""
    lines = (line.partition(" = ") for line in text.split("\n"))
    return {name: value for name, _, value in lines}
