import html
import re

import pytest

from quizgen.model.marks import Sheet
from quizgen.model.student import Student
from quizgen.render.html.feedback import FeedbackPages
from quizgen.render.html.pages import markdown_html
from quizgen.render.look import Look
from quizgen.render.pdf.documents import feedback_pdf
from tests.render.pages import picture, text_of
from tests.render.papers import ADA, HEADING, full_paper, mixed_sheet, paper, sheet

ATTACK = '<script>alert(1)</script> #panic("x") $\\frac$ **a** "]'


def page_text(*arguments):
    body = FeedbackPages(Look(), HEADING).page(*arguments).html.decode().partition("<body>")[2]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).split())


def pdf_text(*arguments):
    return text_of(feedback_pdf(Look(), HEADING, *arguments))


both = pytest.mark.parametrize("read", [page_text, pdf_text])


@both
def test_feedback_tells_all_that_the_marks_hold(read):
    shown = read(full_paper(), mixed_sheet(full_paper()))
    for words in (
        *("2.5 / 7 so far", "Late penalty: 0.5 off the 3", "44+46-3", "Read as", "Incorrect"),
        *(
            "not the value asked for",
            "That counts only",
            "Follow-through credit",
            "Awaiting review",
        ),
        *("Partly correct", "Take the limit.", "successive likelihoods", "its maximum marked"),
    ):
        assert words in shown
    assert re.search(r"(?i)(?<!not )met:? Finds the cdf.* not met:? Takes the limit", shown)


@both
@pytest.mark.parametrize(("status", "words"), [("missing", "Nothing was"), ("excused", "Excused")])
def test_a_student_without_marks_sees_no_key(read, status, words):
    shown = read(paper(), Sheet(student=ADA, status=status))
    assert words in shown
    assert "86421" not in shown


@both
def test_a_students_text_stays_text(read):
    fields = dict.fromkeys(("answer", "message", "comment", "retyped", "read_as"), ATTACK)
    shown = read(paper(), sheet(paper(), fields, student=Student("s1", "<i>Al</i>")))
    assert shown.count(ATTACK) == 5
    assert "<i>Al</i>" in shown


@both
def test_advice_that_is_also_the_message_is_given_once(read):
    advice = "Round *down*."
    shown = read(paper(), sheet(paper(), {"message": advice, "advice": advice}))
    assert shown.count("Round") == 1
    assert "*" not in shown


def test_a_pdf_spells_out_what_no_font_has_and_keeps_a_long_answer_on_the_page():
    marks = sheet(
        paper(), {"answer": "Ж\u0378" + "9" * 900, "read_latex": "x\u0378", "read_as": "x"}
    )
    pdf = feedback_pdf(Look(), HEADING, paper(), marks)
    assert "Ж[U+0378]" in text_of(pdf).replace("\u200b", "").replace(" ", "")
    assert picture(pdf, scale=1)[:, 560:].min() == 255


def test_the_page_is_self_contained():
    pages = FeedbackPages(Look(), HEADING)
    page = pages.page(full_paper(), mixed_sheet(full_paper())).html.decode()
    assert all(words in page for words in ("<math", "<svg", "url(data:font/woff2"))
    assert not re.search(r'<script|<link|src=|href="[^#]|url\((?!data:)', page)


def test_markdown_passes_no_html_or_script_link():
    made = markdown_html(Look(), "<b onclick=x>a</b> [b](javascript:alert(1)) ![c](d.png)")
    assert not re.search("<b |<img|href=.javascript", made)
