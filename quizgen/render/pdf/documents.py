"""Papers, keys, booklets and feedback as PDF."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from quizgen.model.layout import USUAL_FIT, Fit, Layout, Stamp
from quizgen.model.marks import Mark, Sheet
from quizgen.model.paper import Heading, Paper
from quizgen.model.shown import ShownPaper
from quizgen.model.student import Student
from quizgen.render.feedback import marked_exercises, standing
from quizgen.render.figures.drawing import figure_typst
from quizgen.render.look import Look
from quizgen.render.markdown import Formula
from quizgen.render.math.macros import FormulaError
from quizgen.render.math.mathml import is_tame
from quizgen.render.pdf.layout import find_layout, qr_svg
from quizgen.render.pdf.marked_scans import FRAME, ScannedPage, with_scans
from quizgen.render.pdf.rows import rows
from quizgen.render.pdf.typeset import compile_pdf, edition, typesetter, unprintable
from quizgen.render.typst_text import enlarged, typst_content, typst_formula
from quizgen.render.typst_values import Code, literal
from quizgen.shipped import TEMPLATES

_page_counts: dict[tuple[object, ...], int] = {}
"""How long the last paper of each make was. A good guess saves a compile, and changes no byte."""


class TableRow(NamedTuple):
    code: str
    holder: str
    answers: list[tuple[str, Code]]


def key_pdf(look: Look, heading: Heading, paper: Paper, student: Student | None) -> bytes:
    """A paper's worked key."""
    return compile_pdf(look, _paper_source("key.typ", look, heading, paper, student))


def paper_pdf(look: Look, heading: Heading, paper: ShownPaper, student: Student | None) -> bytes:
    """A student's paper."""
    return scannable_pdf(look, heading, paper, student)[0]


def scannable_pdf(
    look: Look,
    heading: Heading,
    paper: ShownPaper,
    student: Student | None,
    copy: int = 0,
    fit: Fit = USUAL_FIT,
) -> tuple[bytes, Layout | None]:
    """A student's paper and its layout. `copy` numbers one copy of a shared version."""
    # A course's own `part` block is written for the whole width of the page.
    template = look.template("quiz.typ", fit.design)
    own = "part" in template.blocks and not Path(template.filename or "").is_relative_to(TEMPLATES)
    in_rows = partial(rows, fit=fit, paired=not own and fit.zoom == 1)
    source = _paper_source("quiz.typ", look, heading, paper, student, fit=fit, rows=in_rows)
    stamp = edition(look, source)

    def compile_as(pages: int) -> tuple[bytes, Layout | None]:
        codes = [qr_svg(Stamp(paper.code, n, pages, stamp, copy)) for n in range(1, pages + 1)]
        stamps = literal({"edition": stamp, "codes": codes, "copy": copy})
        pdf = compile_pdf(look, f"{source}\n#metadata({stamps})<stamps>")
        layout = find_layout(pdf)
        return pdf, layout and replace(layout, fit=fit)

    # The QR codes state the number of pages, which is known only afterwards.
    make = (
        look,
        heading,
        fit,
        paper.series,
        *((v.title, *(i.space for i in v.items)) for v in paper.variants),
    )
    guess = _page_counts.get(make, 1)
    pdf, layout = compile_as(guess)
    if layout and layout.pages != guess:
        _page_counts[make] = layout.pages
        return compile_as(layout.pages)
    return pdf, layout


def booklet_pdf(look: Look, heading: Heading, papers: Sequence[Paper]) -> bytes:
    """The questions of all the papers, then their solutions."""
    return compile_pdf(look, _source("booklet.typ", look, heading, papers=papers))


def feedback_pdf(
    look: Look, heading: Heading, paper: Paper, sheet: Sheet, scans: Sequence[ScannedPage] = ()
) -> bytes:
    """A student's marks, with the solutions, and then their scanned pages."""
    more = {
        "sheet": sheet,
        "exercises": marked_exercises(paper, sheet),
        "standing": standing(sheet),
        "scans": scans,
        "frame": FRAME,
    }
    more["reading"] = partial(_reading, look)
    source = _paper_source("feedback.typ", look, heading, paper, sheet.student, **more)
    if not scans:
        return compile_pdf(look, source)
    source += _paper_source("returned.typ", look, heading, paper, sheet.student, **more)
    return with_scans(compile_pdf(look, source), scans)


def _reading(look: Look, mark: Mark) -> str:
    """How an answer was read: typeset if that can be done, and otherwise as text."""
    latex = mark.read_latex
    if is_tame(latex) and not unprintable(look, latex):
        with suppress(FormulaError):
            return Code(f"[{typst_formula(enlarged(Formula(latex, False)), ())}]")
    return mark.read_as


def table_pdf(
    look: Look, heading: Heading, papers: Sequence[tuple[Paper, Student | None]]
) -> bytes:
    """The keys alone, a row for each paper."""
    lines = [
        TableRow(
            paper.code,
            _holder(look, paper, student),
            [
                (part.label, typst_content(look, "by hand" if part.by_hand else part.key_shown))
                for _, part in paper.parts()
            ],
        )
        for paper, student in papers
    ]
    pdf = compile_pdf(look, _source("table.typ", look, heading, rows=lines))
    typesetter(look).forget()
    return pdf


def printed_name(look: Look, student: Student) -> str:
    """The student's name, or their id if no font can print it."""
    return student.id if unprintable(look, student.name) else student.name


def _holder(look: Look, paper: Paper | ShownPaper, student: Student | None) -> str:
    if student is None:
        return f"Version {paper.holder}" if paper.series == "version" else ""
    name = printed_name(look, student)
    # The isolates keep a right-to-left name from reordering its neighbours.
    name = name if name.isascii() else f"\u2068{name}\u2069"
    return student.id if name in ("", student.id) else f"{name} ({student.id})"


def _paper_source(
    template: str,
    look: Look,
    heading: Heading,
    paper: Paper | ShownPaper,
    student: Student | None,
    **more: Any,
) -> str:
    name = printed_name(look, student) if student else ""
    holder = _holder(look, paper, student)
    return _source(
        template, look, heading, paper=paper, student=student, name=name, holder=holder, **more
    )


def _source(
    template: str, look: Look, heading: Heading, fit: Fit = USUAL_FIT, **more: object
) -> str:
    return look.template(template, fit.design).render(
        zoom=fit.zoom,
        look=look,
        heading=heading,
        fonts=typesetter(look).families,
        code=Code,
        md=partial(typst_content, look),
        plot=partial(figure_typst, look),
        **more,
    )
