"""How a paper uses its pages, and what it tells someone with a pen."""

import shutil

import pytest

import quizgen
from quizgen.checker import KINDS, on_paper
from quizgen.model.layout import DESIGN, Fit
from quizgen.model.shown import shown
from quizgen.render.look import Look
from quizgen.render.pdf import documents
from quizgen.shipped import TEMPLATES
from tests.courses import QUIZ, Classroom
from tests.render.pages import text_of
from tests.render.papers import ADA, HEADING, full_paper, paper, part, variant


def printed(*parts, look=None, **fit):
    seen = shown(paper(variant(*parts)))
    return documents.scannable_pdf(look or Look(), HEADING, seen, ADA, 0, Fit(design=DESIGN, **fit))


def numbers(count, words=2, space=3):
    return [part(f"1{chr(97 + n)}", prompt="word " * words, space=space) for n in range(count)]


def test_short_answers_stand_side_by_side_and_long_ones_do_not():
    one, two = printed(*numbers(2))[1].regions
    assert one.y == two.y
    assert one.x + one.w < 306 < two.x
    one, two = printed(*numbers(2, words=60))[1].regions
    assert one.y + one.h < two.y


@pytest.mark.parametrize("space", [(), ((1, 4),)])
def test_no_last_page_has_one_box(space):
    lengths = set()
    for count in range(2, 15):
        layout = printed(*numbers(count, words=40), space=space)[1]
        assert sum(region.page == layout.pages for region in layout.regions) > 1
        assert max(region.y + region.h for region in layout.regions) <= 740
        lengths.add(layout.pages)
    assert lengths >= {1, 2, 3}


def test_a_paper_is_the_same_whatever_was_printed_before_it():
    cases = [numbers(n, words) for n, words in ((6, 40), (6, 200), (9, 2), (6, 900), (6, 41))]
    in_turn = [printed(*parts)[0] for parts in cases]
    for parts, pdf in zip(cases, in_turn, strict=True):
        documents._forecast.cache_clear()
        assert printed(*parts)[0] == pdf


def test_a_quiz_sets_the_room_without_an_amendment(tmp_path):
    room = Classroom(tmp_path)

    def top_of_box(text):
        (tmp_path / "quizzes/q.toml").write_text(text)
        room.build(only=["pdf"])
        pdf = (room.output / "students/001.pdf").read_bytes()
        return documents.read_record(pdf)[0].regions[0].y

    none = top_of_box("space = 0\n" + QUIZ)
    assert top_of_box("space = 5\n" + QUIZ) == pytest.approx(none + 5 * 19)
    assert top_of_box("space = 5\n" + QUIZ + "space = 2\n") == pytest.approx(none + 2 * 19)
    assert "A paper takes 1 sheet (1 side)." in room.run("build", "q", "--only", "pdf").out
    room.course.close()


def test_a_courses_own_part_is_set_as_it_stands(tmp_path):
    (tmp_path / "quiz.typ").write_text(
        '<% extends "shipped/quiz.typ" %><% block part %>'
        "#pagebreak()\n<< code(super()) >>\n#answer-box(<< item.label ~ 'x' >>, 40pt)<% endblock %>"
    )
    layout = printed(*numbers(2), look=Look(templates=tmp_path))[1]
    assert [region.page for region in layout.regions] == [2, 2, 3, 3]


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (quizgen.Number(3, integer=True, unit="fish"), "An integer. The unit is fish."),
        (
            quizgen.Expression("theta", vars={"theta": "real"}, without=["factorial"]),
            r"An exact formula in terms of $\theta$. Do not use factorials.",
        ),
        (quizgen.Statistic("Xbar"), r"An exact formula in terms of $X_1, \dots, X_{n}$."),
        (quizgen.Set("k > 2", vars={"k": "count"}, var="k"), "A set of values of $k$."),
    ],
)
def test_what_is_due_is_said_in_typeset_words(answer, words):
    assert on_paper(answer.to_data()) == words


def test_only_a_courses_own_kind_keeps_its_instructions():
    ours = [name for name, kind in KINDS.items() if kind.__module__.startswith("quizgen.checker")]
    for kind in ours:
        assert "`" not in on_paper({"kind": kind, "options": {"wrt": ["p"]}})
    own = part(answer={"kind": "colour"}, instructions="Name a colour.")
    assert "Name a colour." in text_of(printed(own)[0])


@pytest.mark.parametrize("name", ["quiz.typ", "style.typ", "scanning.typ", "question.typ"])
def test_a_courses_copy_of_an_earlier_template_still_prints(tmp_path, name):
    shutil.copy(TEMPLATES / "design-1" / name, tmp_path)
    _, layout = documents.scannable_pdf(Look(templates=tmp_path), HEADING, shown(full_paper()), ADA)
    assert {each.label for each in layout.regions} == full_paper().labels
