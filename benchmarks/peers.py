"""The same work done with Jinja and pdflatex, and with nbgrader."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import jinja2
import nbformat
from measuring import Cost, measure

from quizgen.model.paper import Paper
from quizgen.render.look import Look

_DOCUMENT = r"""\documentclass[11pt]{article}
\usepackage[margin=1in]{geometry}\usepackage{amsmath,amssymb}
\begin{document}\section*{Quiz for << paper.holder >>}
<% for variant in paper.variants %>\subsection*{<< variant.title|tex >>}<< variant.question|tex >>
<% for item in variant.items %>\paragraph{<< item.label >>} << item.prompt|tex >>
<% for option in item.options %>\par (<< option.letter >>) << option.text|tex >><% endfor %>
<% if key %>\par\fbox{Key} << item.key_shown|tex >>\par << item.solution|tex >>
<% for mistake in item.mistakes %>\par << mistake.feedback|tex >><% endfor %>
<% else %>\par{\small << item.instructions|tex >>}\par\vspace{<< item.space * 2 >>em}
\framebox[\linewidth]{\rule{0pt}{2em}}<% endif %><% endfor %><% endfor %>
\end{document}"""
_ESCAPES = {ord(c): rf"\symbol{{{ord(c)}}}" for c in "\\{}_^#%&~"}


def _tex(markdown: str) -> str:
    """Math as it is; the rest, tables included, as plain text, which favours pdflatex."""
    pieces = re.split(r"(\$\$.*?\$\$|\$.*?\$)", Look().expand(markdown), flags=re.DOTALL)
    pieces[::2] = [piece.translate(_ESCAPES) for piece in pieces[::2]]
    return "".join(pieces).encode("ascii", "replace").decode()


def pdflatex(papers: Sequence[Paper], folder: Path) -> Cost:
    """One pass each for a quiz and a key. Drawing and templating are not charged to it."""
    jinja = jinja2.Environment("<%", "%>", "<<", ">>", "<#", "#>")
    jinja.filters["tex"] = _tex
    template = jinja.from_string(_DOCUMENT)
    folder.mkdir()
    for paper in papers:
        for key in (False, True):
            (folder / f"{paper.holder}-{key}.tex").write_text(template.render(paper=paper, key=key))
    script = 'for f in *.tex; do pdflatex -interaction=batchmode "$f"; test -s "${f%tex}pdf"; done'
    return measure(["sh", "-c", script], folder)


def nbgrader(papers: Sequence[Paper], folder: Path) -> tuple[Cost, Cost]:
    """Autograde, then write feedback. Each part is one string comparison, which favours it."""
    cells = []
    for _, part in papers[0].parts():
        name, key = f"answer_{part.label}", json.dumps(part.key)
        cells += [
            nbformat.v4.new_markdown_cell(part.prompt),
            _cell(f"### BEGIN SOLUTION\n{name} = {key}\n### END SOLUTION", name, test=False),
            _cell(f"assert {name} == {key}", f"test_{name}", test=True),
        ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    source = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    _write(source, folder / "source")
    measure(["nbgrader", "generate_assignment", "quiz"], folder)
    for paper in papers:
        notebook = nbformat.read(folder / "release/quiz/quiz.ipynb", 4)
        for cell, solved in zip(notebook.cells, cells, strict=True):
            cell.source = solved.source
        _write(notebook, folder / "submitted" / paper.holder)
    autograde = measure(["nbgrader", "autograde", "quiz"], folder)
    return autograde, measure(["nbgrader", "generate_feedback", "quiz"], folder)


def _cell(source: str, name: str, *, test: bool) -> nbformat.NotebookNode:
    grading = {"grade": test, "solution": not test, "locked": test, "grade_id": name}
    grading |= {"schema_version": 3, "task": False} | ({"points": 1} if test else {})
    return nbformat.v4.new_code_cell(source, metadata={"nbgrader": grading})


def _write(notebook: nbformat.NotebookNode, folder: Path) -> None:
    (folder / "quiz").mkdir(parents=True)
    nbformat.write(notebook, folder / "quiz/quiz.ipynb")
