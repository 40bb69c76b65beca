"""No key reaches what is made for a student, even through a course's own template."""

import msgspec
import pytest

from quizgen.model.errors import QuizgenError
from quizgen.model.figure import Figure
from quizgen.model.paper import Criterion
from quizgen.model.shown import shown
from quizgen.render.look import Look
from quizgen.render.pdf.documents import key_pdf, paper_pdf
from tests.render.pages import text_of
from tests.render.papers import ADA, HEADING, full_paper, paper, part, variant

START = """<% include "style.typ" %>

<% for variant in paper.variants %><% for item in variant.items %>"""
END = "<% endfor %><% endfor %>"


def course(folder, line, name="quiz.typ"):
    (folder / name).write_text(f"{START}\n{line}\n{END}")
    return Look(templates=folder)


def test_nothing_secret_is_shown():
    item = part(
        name="SECRET",
        answer={"kind": "number", "key": "SECRET"},
        key="SECRET",
        key_shown="SECRET",
        mistakes=({"shown": "SECRET"},),
        follow={"key": "SECRET"},
        rubric=(Criterion("SECRET", 1),),
        solution="SECRET",
        figure=Figure("SECRET", "", "", ()),
    )
    names = dict.fromkeys(("slot", "problem", "case"), "SECRET")
    issued = paper(variant(item, parameters={"N": "SECRET"}, retired=(item,), **names))
    seen = msgspec.json.encode(shown(issued)).decode()
    assert item.prompt in seen
    assert "SECRET" not in seen


def test_a_course_s_paper_has_the_documented_variables(tmp_path):
    look = course(
        tmp_path,
        "#box(<< paper.code >>) #<< variant.title >> #<< item.label >> #<< item.points | worth >> "
        "#<< md(item.prompt) >> #<< md(item.instructions) >> "
        "<% for option in item.options %>#<< option.letter >> #<< md(option.text) >> <% endfor %>",
    )
    issued = full_paper()
    text = text_of(paper_pdf(look, HEADING, shown(issued), ADA))
    assert f"{issued.code} A power law 2a 1 point Which holds" in text
    assert "Choose one option. A It is unbiased." in text


@pytest.mark.parametrize(
    ("line", "field"),
    [
        ("#<< item.key >>", "key"),
        ("#<< item['answer'].key >>", "answer"),
        ("#<< md(item.solution) >>", "solution"),
        ("#<< plot(item.figure) >>", "figure"),
        ("<% for step in item.rubric %><% endfor %>", "rubric"),
        ("#<< variant.parameters >>", "parameters"),
        ("#<< paper.retired >>", "retired"),
        ('<% include "solution.typ" %>', "key_shown"),
    ],
)
def test_a_course_s_paper_that_prints_a_key_is_refused(tmp_path, line, field):
    message = rf"quiz\.typ, line 4: `{field}` is not among what a student may see"
    with pytest.raises(QuizgenError, match=message):
        paper_pdf(course(tmp_path, line), HEADING, shown(paper()), ADA)


def test_a_course_s_key_may_print_it(tmp_path):
    look = course(tmp_path, "#<< item.key >>", "key.typ")
    assert "86421" in text_of(key_pdf(look, HEADING, paper(), ADA))
