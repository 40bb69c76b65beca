import pytest
import zxingcpp
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from msgspec.structs import replace

from quizgen.model.errors import QuizgenError
from quizgen.model.layout import Stamp
from quizgen.model.shown import shown
from quizgen.model.student import Student
from quizgen.render.look import Look
from quizgen.render.pdf import typeset
from quizgen.render.pdf.documents import booklet_pdf, key_pdf, paper_pdf
from quizgen.render.pdf.layout import find_layout
from tests.render.pages import page_texts, picture, text_of
from tests.render.papers import ADA, HEADING, full_paper, paper, part, variant

LOOK = Look()


def test_every_page_says_whose_it_is():
    issued = full_paper(exercises=8)
    pdf = paper_pdf(LOOK, HEADING, shown(issued), ADA)
    pages = page_texts(pdf)
    assert len(pages) > 2
    assert b"/StructTreeRoot" in pdf
    for number, page in enumerate(pages, 1):
        for words in (
            issued.code,
            "Ada Example (s001)",
            f"Page {number} of {len(pages)}",
            "Quiz 3",
        ):
            assert words in page


def test_a_students_pdf_does_not_depend_on_the_key():
    secret = {"key": "1", "key_shown": "$1$", "solution": "Other.", "answer": {"kind": "number"}}
    one, other = paper(variant(part())), paper(variant(part(**secret), parameters={"N": 9}))
    assert paper_pdf(LOOK, HEADING, shown(one), ADA) == paper_pdf(LOOK, HEADING, shown(other), ADA)


def test_a_key_has_solutions_rubrics_mistakes_and_a_marked_plot():
    pdf = key_pdf(LOOK, HEADING, full_paper(), ADA)
    for words in (
        "successive likelihoods",
        "Takes the limit. (1 point)",
        "Mistake 87: That counts",
    ):
        assert words in text_of(pdf)
    assert "with its maximum marked" in text_of(pdf)
    assert find_layout(pdf) is None


def test_a_booklet_keeps_solutions_at_the_back():
    pages = page_texts(booklet_pdf(LOOK, HEADING, [full_paper(1), full_paper(2)]))
    back = next(i for i, page in enumerate(pages) if "Solutions" in page)
    assert " ".join(pages[:back]).count("carry tags") == 2
    assert "successive" not in " ".join(pages[:back])
    assert " ".join(pages[back:]).count("successive") == 2


@pytest.mark.parametrize(
    "name", ["O'Neil_&#", '#panic("x") \\ $ ]', "Nguyễn Thị", "Жанна", "Σοφία"]
)
def test_names_print_without_the_systems_fonts(name):
    assert not typeset.typesetter(LOOK).lacks(name)
    assert name in text_of(paper_pdf(LOOK, HEADING, shown(paper()), Student("s9", name)))


@pytest.mark.parametrize("name", ["محمد علي", "Zoë 😀", "a\x00\u202e\n\ud800b", "W" * 300, ""])
def test_no_name_breaks_a_build(name):
    assert "s9" in text_of(paper_pdf(LOOK, HEADING, shown(paper()), Student("s9", name)))


def test_a_name_that_no_font_has_gives_way_to_the_id():
    assert "Name: s9 " in text_of(
        paper_pdf(LOOK, HEADING, shown(paper()), Student("s9", "Li \u0378"))
    )


def test_a_name_in_another_script_prints_from_the_systems_fonts_or_as_the_id():
    text = text_of(paper_pdf(LOOK, HEADING, shown(paper()), Student("s9", "李明")))
    installed = not typeset.typesetter(LOOK, system=True).lacks("李明")
    assert ("李明" in text, "Name: s9 " in text) == (installed, not installed)


def test_a_courses_font_comes_before_the_systems(tmp_path):
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((500, 700))
    pen.lineTo((1000, 0))
    pen.closePath()
    glyphs = dict.fromkeys([".notdef", "li", "ming"], pen.glyph())
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap({ord("李"): "li", ord("明"): "ming"})
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Ours", "styleName": "Regular", "psName": "Ours"})
    font.setupOS2(fsType=0)
    font.setupPost()
    look, student = Look(fonts=tmp_path), Student("s9", "李明")
    assert b"+Ours" not in paper_pdf(look, HEADING, shown(paper()), student)
    font.save(tmp_path / "ours.ttf")
    pdf = paper_pdf(look, HEADING, shown(paper()), student)
    assert b"+Ours" in pdf
    assert "李明" in text_of(pdf)


@pytest.mark.parametrize(("size", "width"), [("letter", 612), ("a4", 595.28)])
def test_the_layout_says_where_the_ink_is(size, width):
    pdf = paper_pdf(Look(size), HEADING, shown(full_paper(series="version", holder="B")), None)
    layout = find_layout(pdf)
    assert (layout.width, layout.pages) == (pytest.approx(width), len(page_texts(pdf)))
    places = {(r.kind, r.label, r.option, r.column, r.digit) for r in layout.regions}
    assert len(places) == len(layout.regions) == 2 + 90 + 3 + 3
    pages = [picture(pdf, number + 1, scale=4) for number in range(layout.pages)]

    def darkest(page, x, y):
        return pages[page - 1][
            round(y * 4) - 2 : round(y * 4) + 2, round(x * 4) - 2 : round(x * 4) + 2
        ].min()

    for page in range(1, layout.pages + 1):
        for mark in layout.marks:
            assert darkest(page, mark.x + mark.w / 2, mark.y + mark.h / 2) == 0
    for r in layout.regions:
        assert darkest(r.page, r.x + r.w / 2, r.y + r.h) < 100
        assert darkest(r.page, r.x + r.w / 2, r.y + r.h / 2) == 255
        if r.kind not in ("name", "id"):
            assert darkest(r.page, r.x + r.w / 2, r.y) < 100
            assert darkest(r.page, r.x, r.y + r.h / 2) < 100
            assert darkest(r.page, r.x + r.w, r.y + r.h / 2) < 100


def test_each_pages_qr_code_reads_at_100_dpi():
    for exercises in (5, 1, 3):
        issued = full_paper(exercises=exercises)
        pdf = paper_pdf(LOOK, HEADING, shown(issued), ADA)
        layout = find_layout(pdf)
        for page in range(1, layout.pages + 1):
            (found,) = zxingcpp.read_barcodes(picture(pdf, page, 100 / 72))
            assert Stamp.parse(found.text) == Stamp(issued.code, page, layout.pages, layout.edition)
            assert found.position.top_left.x * 0.72 == pytest.approx(layout.qr.x, abs=2)


def test_the_edition_changes_with_whatever_moves_the_boxes():
    def edition(look=LOOK, issued=None):
        return find_layout(paper_pdf(look, HEADING, shown(issued or paper()), ADA)).edition

    amended = paper(variant(part(space=5)))
    assert len({edition(), edition(), edition(Look("a4")), edition(issued=amended)}) == 3


@pytest.mark.parametrize("kind", ["number", "written"])
def test_a_prompt_stays_with_its_box_and_the_box_on_the_page(kind):
    sizes = [(1, 3), (30, 9), (5, 12), (150, 60), (2, 0), (60, 11), (9, 25), (1, 4)]
    items = [
        part(
            f"1{letter}",
            prompt=f"Prompt-{letter} " + "word " * n,
            space=lines,
            answer={"kind": kind},
        )
        for letter, (n, lines) in zip("abcdefgh", sizes, strict=True)
    ]
    pdf = paper_pdf(LOOK, HEADING, shown(paper(variant(*items))), ADA)
    pages, regions = page_texts(pdf), find_layout(pdf).regions
    assert len(regions) == len(items)
    for region in regions:
        assert f"Prompt-{region.label[1]}" in pages[region.page - 1]
        assert region.y + region.h <= 792 - 52


def test_a_course_overrides_a_template_even_after_first_use(tmp_path):
    look = Look(templates=tmp_path)
    assert "Good luck" not in text_of(paper_pdf(look, HEADING, shown(paper()), ADA))
    (tmp_path / "quiz.typ").write_text(
        '<% extends "shipped/quiz.typ" %><% block front %>'
        "<< code(super()) >>Good luck, #<< name >>!<% endblock %>"
    )
    assert "in its box. Good luck, Ada Example!" in text_of(
        paper_pdf(look, HEADING, shown(paper()), ADA)
    )


@pytest.mark.parametrize(
    "fault", ["<< paper.cod >>", "<% if %>", "#strnog(<< paper.code >>)", "<< 1 / 0 >>"]
)
@pytest.mark.parametrize("name", ["quiz.typ", "question.typ"])
def test_a_fault_in_a_template_names_file_and_line(tmp_path, name, fault):
    (tmp_path / name).write_text(f"<# A comment\nof two lines. #>\nHello\n{fault}\n")
    with pytest.raises(QuizgenError, match=rf"{name}, line 4"):
        paper_pdf(Look(templates=tmp_path), replace(HEADING, date=""), shown(paper()), ADA)
