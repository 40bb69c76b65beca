"""Jupyter notebooks. They are read as data and never run."""

import json
import re
from typing import Any

import msgspec
from msgspec import Struct

from quizgen.model.errors import QuizgenError
from quizgen.submissions.issued_papers import IssuedPapers
from quizgen.submissions.readers.answer_cells import NotebookCell, read_cells
from quizgen.submissions.work import File, Work

MAX_NOTEBOOK_MB = 50
MAX_VALUES = 2_000_000

_Text = str | list[str] | None


# Only what is read is checked: editors break Jupyter's schema in many harmless ways.
class _Output(Struct):
    text: _Text = None
    data: dict[str, Any] | None = None


class _Cell(Struct):
    cell_type: str = ""
    id: Any = None
    metadata: dict[str, Any] | None = None
    source: _Text = None
    outputs: list[_Output] | None = None


def read_notebook(file: File, issued: IssuedPapers) -> list[Work] | None:
    opening = file.data[:64].translate(None, b"\0\xef\xbb\xbf\xfe\xff").lstrip()
    if file.suffix != ".ipynb" and not (re.match(rb'{\s*"', opening)):
        return None
    if len(file.data) > MAX_VALUES and sum(map(file.data.count, b"{[,")) > MAX_VALUES:
        most = f"about {MAX_VALUES:,} values and lines. Ask for it without its large outputs."
        raise QuizgenError(f"a notebook may hold at most {most}", file.source)
    try:
        notebook = json.loads(file.text(MAX_NOTEBOOK_MB), strict=False)
        if "worksheets" in notebook:
            notebook = _upgraded(notebook)
        cells = map(_cell, msgspec.convert(notebook["cells"], list[_Cell]))
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        place = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise QuizgenError(
            f"the notebook is damaged or cut short{place}. Ask for it again.", file.source
        ) from None
    return [read_cells(file.source, cells, issued)]


def _upgraded(notebook: dict[str, Any]) -> Any:
    """A notebook of format 3 or earlier in today's format."""
    import nbformat

    try:
        return nbformat.reads(json.dumps(notebook), as_version=4)  # type: ignore[no-untyped-call]
    except nbformat.ValidationError as error:
        raise ValueError(error.message) from None


def _cell(cell: _Cell) -> NotebookCell:
    outputs: list[str] = []
    streaming = False
    for output in cell.outputs or ():
        data = output.data or {}
        text = _joined(output.text or data.get("text/markdown") or data.get("text/plain"))
        if streaming and output.text:  # A kernel may send one printed line in several pieces.
            outputs[-1] += text
        else:
            outputs.append(text)
        streaming = bool(output.text)
    tags = (cell.metadata or {}).get("tags")
    names = (cell.id, *(tags if isinstance(tags, list) else ()))
    return NotebookCell(_joined(cell.source), cell.cell_type == "code", tuple(outputs), names)


def _joined(text: _Text) -> str:
    return "".join(text) if isinstance(text, list) else str(text or "")
