"""Papers as Jupyter notebooks: a student's own, its key, and one for a whole class."""

import inspect
import json
import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from quizgen.model.errors import QuizgenError
from quizgen.model.paper import Heading, Paper
from quizgen.model.shown import ShownPaper, shown
from quizgen.model.student import Student
from quizgen.render.look import Look
from quizgen.render.notebook import kernel, seals
from quizgen.render.notebook.tables import loader_source
from quizgen.render.notebook.view import exercise_view, heading_view, literal, worked_views

_WORDS = {
    name: getattr(seals, name)
    for name in ("ANSWER", "STUDENT_ID", "PAPER_CODE", "EXERCISE", "PART", "KEY", "POOL_CODES")
}
_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
_IMAGE = re.compile(r"data:image/[a-z+]+;base64,[A-Za-z0-9+/=]+")
_LOCKED = {"deletable": False, "editable": False}
# JupyterLab, Colab and VS Code each have their own way to fold a cell.
_FOLDED = {"cellView": "form", "inputCollapsed": True, "jupyter": {"source_hidden": True}}


class _Cells:
    """A template makes a notebook by calling these methods, each of which adds a cell."""

    def __init__(self, code: str) -> None:
        self._code = code
        self.made: list[dict[str, Any]] = []

    def text(self, place: object, caller: Callable[[], str]) -> str:
        """Markdown of ours."""
        return self._add("markdown", seals.sealed(_body(caller), self._code, str(place)), _LOCKED)

    def code(self, place: object, caller: Callable[[], str], folded: str = "") -> str:
        """Python of ours. With `folded`, only that title shows until the cell is opened."""
        source = seals.sealed(caller().strip(), self._code, str(place), python=True)
        if folded:
            return self._add("code", f"{seals.TITLE} {folded}\n{source}", _FOLDED)
        return self._add("code", source, {})

    def field(self, caller: Callable[[], str], kind: str = "markdown") -> str:
        """A cell that says, or asks, whose work this is."""
        return self._add(kind, _body(caller), {"deletable": False})

    def answer(self, label: str, typed: str = "") -> str:
        name = seals.answer_cell_name(label)
        metadata = {"deletable": False, "tags": [name]}
        return self._add("markdown", f"{seals.ANSWER} {label}: {typed}", metadata, name)

    def _add(self, kind: str, source: str, metadata: dict[str, Any], name: str = "") -> str:
        cell = {
            "cell_type": kind,
            "id": name or f"cell-{len(self.made) + 1}",
            "metadata": metadata,
            "source": source.splitlines(keepends=True),
        }
        self.made.append(
            cell | {"execution_count": None, "outputs": []} if kind == "code" else cell
        )
        return ""


def notebook_text(look: Look, heading: Heading, paper: ShownPaper, student: Student | None) -> str:
    """The notebook for a paper. With no student, it has a line for them to give their id."""
    exercises = [exercise_view(look, exercise) for exercise in paper.variants]
    return _paper_notebook(look, heading, paper, student, exercises=exercises, key=False)


def key_notebook_text(look: Look, heading: Heading, paper: Paper, student: Student | None) -> str:
    """The same notebook with its answers filled in, and their solutions."""
    exercises = worked_views(look, paper)
    return _paper_notebook(look, heading, shown(paper), student, exercises=exercises, key=True)


def _paper_notebook(
    look: Look, heading: Heading, paper: ShownPaper, student: Student | None, **view: object
) -> str:
    return _notebook(
        look,
        "notebook.md",
        paper.code,
        [part.label for _, part in paper.parts()],
        heading=heading_view(look, heading),
        student=student and {"id": literal(student.id), "name": literal(student.name)},
        version=paper.holder if paper.series == "version" else "",
        points=paper.points,
        **view,
    )


def class_notebook_text(look: Look, heading: Heading, pool: Sequence[ShownPaper]) -> str:
    """One notebook for everyone, in which a student's id picks their paper from the pool."""
    papers = sorted(pool, key=lambda paper: int(paper.holder))
    labels: dict[int, dict[str, None]] = {}
    for paper in papers:
        for variant, part in paper.parts():
            labels.setdefault(variant.number, {})[part.label] = None
    images: dict[str, int] = {}
    displayed = [_displayed(look, paper, images) for paper in papers]
    sources = [_source(kernel.pool_index), _source(kernel.show_exercise)]
    if any(exercise.tables for paper in papers for exercise in paper.variants):
        sources.append(loader_source(whole_class=True))
    if images:
        sources.append(f"_IMAGES = {list(images)!r}")
    text = _notebook(
        look,
        "notebook_class.md",
        seals.CLASS,
        [label for group in labels.values() for label in group],
        heading=heading_view(look, heading),
        codes=" ".join(paper.code for paper in papers),
        papers=displayed,
        chooser="\n\n\n".join(sources),
        exercises=[{"number": n, "labels": sorted(labels[n])} for n in sorted(labels)],
    )
    validate_notebook(text)
    return text


def validate_notebook(text: str) -> None:
    """Check a notebook against Jupyter's schema. This is slow: one of a build's will do."""
    from nbformat.validator import iter_validate

    for error in iter_validate(json.loads(text)):  # type: ignore[no-untyped-call]
        raise QuizgenError(
            f"templates/notebook*: Jupyter would refuse the notebook: {error.message[:200]}. "
            "Mend the course's template, or delete it to use the shipped one."
        )


def _notebook(look: Look, name: str, code: str, labels: Sequence[str], **view: object) -> str:
    cells = _Cells(code)
    look.template(name).render(
        cell=cells, code=code, helper=_source(kernel.answer), **_WORDS, **view
    )
    names = [cell["id"] for cell in cells.made]
    for label in labels:
        if names.count(seals.answer_cell_name(label)) != 1:
            raise QuizgenError(
                f"templates/{name}: part {label} needs exactly one cell for its answer. "
                "Call cell.answer(label) once for each part."
            )
    # One cell to a line: asking json for indentation makes it several times slower.
    lines = ",\n".join(json.dumps(cell, ensure_ascii=False, sort_keys=True) for cell in cells.made)
    rest = json.dumps({"metadata": _METADATA, "nbformat": 4, "nbformat_minor": 5})
    return f'{{"cells": [\n{lines}\n], {rest[1:]}\n'


def _displayed(look: Look, paper: ShownPaper, images: dict[str, int]) -> str:
    """Source for each exercise of a pool's paper: one text, and its data. Papers share images."""

    def shared(image: re.Match[str]) -> str:
        return f'" + _IMAGES[{images.setdefault(image[0], len(images))}] + "'

    entries = []
    for variant in paper.variants:
        exercise = exercise_view(look, variant)
        text = look.template("notebook_shown.md").render(exercise=exercise, **_WORDS).strip()
        source = json.dumps(seals.sealed(text, paper.code, "shown"), ensure_ascii=False)
        # A seal must count only once it is displayed, so it is broken up here.
        source = _IMAGE.sub(shared, source.replace("<!-- ", r"<!--\x20"))
        data = repr(exercise["data"])
        if exercise["packed"]:
            data = f"_Data({data}, {', '.join(exercise['packed'])})"
        entries.append(f"{variant.number}: ({source}, {data})")
    return f"{{{', '.join(entries)}}}"


def _body(caller: Callable[[], str]) -> str:
    return re.sub(r"\n{3,}", "\n\n", caller()).strip("\n")


@cache
def _source(function: Callable[..., object]) -> str:
    source = inspect.getsource(function).strip().replace(': "Any"', "")
    return re.sub(r"\{([A-Z_]+)\}", lambda name: _WORDS[name[1]], source)
