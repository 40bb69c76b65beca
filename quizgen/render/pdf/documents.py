"""Papers, keys, booklets and feedback as PDF."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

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
from quizgen.render.pdf.fitting import Plan, Sizes, plan_for
from quizgen.render.pdf.forecast import Forecast
from quizgen.render.pdf.layout import qr_svg, read_record
from quizgen.render.pdf.marked_scans import FRAME, ScannedPage, with_scans
from quizgen.render.pdf.rows import rows
from quizgen.render.pdf.typeset import compile_pdf, edition, typesetter, unprintable
from quizgen.render.typst_text import enlarged, typst_content, typst_formula
from quizgen.render.typst_values import Code, literal
from quizgen.shipped import TEMPLATES


class TableRow(NamedTuple):
    code: str
    holder: str
    answers: list[tuple[str, Code]]


def key_pdf(look: Look, heading: Heading, paper: Paper, student: Student | None) -> bytes:
    """A paper's worked key."""
    return compile_pdf(look, key_source(look, heading, paper, student))


def key_source(look: Look, heading: Heading, paper: Paper, student: Student | None) -> str:
    return _paper_source("key.typ", look, heading, paper, student)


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
    return prepared_paper(look, heading, paper, student, copy, fit)()


def prepared_paper(
    look: Look, heading: Heading, paper: ShownPaper, student: Student | None, copy: int, fit: Fit
) -> Callable[[], tuple[bytes, Layout | None]]:
    """Does the part of `scannable_pdf` that needs no Typst, and returns the rest."""
    # A course's own `part` block is written for the whole width of the page.
    template = look.template("quiz.typ", fit.design)
    own = "part" in template.blocks and not Path(template.filename or "").is_relative_to(TEMPLATES)
    in_rows = partial(rows, fit=fit, paired=not own and fit.zoom == 1)
    source = _paper_source(
        "quiz.typ", look, heading, paper, student, fit=fit, rows=in_rows, fitted=not own
    )
    stamp = edition(look, source)

    @cache
    def stamps(pages: int) -> str:
        codes = [qr_svg(Stamp(paper.code, n, pages, stamp, copy)) for n in range(1, pages + 1)]
        return literal({"edition": stamp, "codes": codes, "copy": copy})

    def compile_as(plan: Plan) -> tuple[bytes, Layout | None, Sizes | None]:
        steps = literal(msgspec.to_builtins(plan.steps))
        whole = f"#let plan = {steps}\n{source}\n#metadata({stamps(plan.pages)})<stamps>"
        return (pdf := compile_pdf(look, whole)), *read_record(pdf)

    # The plan, and the number of pages that the QR codes state, are known only afterwards.
    forecast = _forecast((look, heading, fit, paper.series, *(v.title for v in paper.variants)))
    stamps(forecast.pages)

    def typeset() -> tuple[bytes, Layout | None]:
        plan = forecast.plan(paper.variants)
        pdf, layout, sizes = compile_as(plan)
        if sizes and plan.steps and not sizes.are_true(plan):
            sizes = compile_as(Plan())[2]
        if sizes and (right := plan_for(sizes)).steps != plan.steps:
            pdf, layout, _ = compile_as(plan := right)
        if layout and layout.pages != plan.pages:
            pdf, layout, _ = compile_as(plan := plan._replace(pages=layout.pages))
        forecast.learn(paper.variants, plan, sizes)
        return pdf, layout and msgspec.structs.replace(layout, fit=fit)

    return typeset


@lru_cache(maxsize=256)
def _forecast(make: tuple[object, ...]) -> Forecast:
    return Forecast()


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
