"""`answers = "choices"`, from the quiz file to the marks."""

import pytest

import quizgen
from quizgen.model.errors import QuizgenError
from tests.courses import PROOF, QUIZ, Classroom, as_work, rows

CHOICES = 'answers = "choices"\n'
EXERCISE = "problem_bank/own/sums.py"
EMPTY = '[[problem]]\nquestion = "Where is $1 < 0$?"\nkind = "set"\nkey = "{}"\n'


@pytest.fixture
def room(tmp_path):
    room = Classroom(tmp_path / "course", CHOICES + QUIZ)
    room.course.records.secret = b"one"
    yield room
    room.course.close()


def parts(room, student="001"):
    return {part.label: part for _, part in room.paper(student).parts()}


def letter_of(part, value):
    return part.options[part.offered.index(str(value))].letter


def numbers(room):
    return room.paper("001").variants[0].parameters.values()


def test_the_keys_are_letters_and_earn_full_marks(room):
    room.build(only=["notebook", "key"])
    keys = room.output / "keys/answers.csv"
    assert {row["answer"] for row in rows(keys)} <= set("ABCDE")
    sheets = quizgen.grade(room.course, "q", as_work(keys)).sheets
    assert [sheet.score for sheet in sheets] == [4, 4, 4]
    notebook = (room.output / "students/001.ipynb").read_text(encoding="utf-8")
    assert all(key in notebook for key in parts(room)["1a"].offered)
    assert "difference" not in notebook


def test_a_named_mistake_keeps_its_advice_and_credit(room):
    room.build()
    a, b = numbers(room)
    mark = room.hand_in("001", {"1a": letter_of(parts(room)["1a"], a - b)}).marks[0]
    assert (mark.score, mark.advice) == (0.5, "That is the difference.")


def test_a_problem_overrides_the_quiz_and_build_names_what_stays_written(room):
    kept = '[[problem]]\nid = "own/sums"\nanswers = "written"\n'
    room.write("quizzes/q.toml", CHOICES + QUIZ + kept + EMPTY + PROOF)
    notes = room.build().notes
    assert "Left written, as too few wrong answers can be made: 3a" in notes[-2]
    assert "Left written, as a person marks the answer: 4a" in notes[-1]
    for student in ("001", "002", "003"):
        assert [x for x, part in parts(room, student).items() if part.offered] == ["1a", "1b"]


def test_a_make_up_has_options_too(room):
    room.build()
    before = room.paper("001")
    quizgen.makeup(room.course, "q", "001")
    assert room.paper("001").code != before.code
    assert [len(part.options) for part in parts(room).values()] == [5, 5, 3]


def test_an_amendment_keeps_the_letters_and_moves_the_key(room):
    room.build()
    (a, b), before = numbers(room), parts(room)
    room.hand_in("001", {"1a": letter_of(before["1a"], a - b), "1b": before["1b"].key})
    room.edit(EXERCISE, "Number(self.a + self.b,", "Number(self.a - self.b,")
    room.edit(EXERCISE, "Mistake(self.a - self.b,", "Mistake(self.a + self.b,")
    quizgen.amend(room.course, "q")
    assert [x.options for x in parts(room).values()] == [x.options for x in before.values()]
    assert room.sheet("001").score == 3


def test_a_key_that_was_never_offered_costs_nobody(room):
    room.build()
    wrong = next(x for x in "AB" if x != parts(room)["1b"].key)
    assert room.hand_in("001", {"1b": wrong, "1c": parts(room)["1c"].key}).score == 1
    room.edit(EXERCISE, "Number(2 * (self.a + self.b),", "Number(-self.a,")
    result = room.run("amend", "q", "--yes")
    assert "no option of part 1b is right" in " ".join((result.out + result.err).split())
    assert room.sheet("001").score == 3


def test_a_part_that_an_amendment_adds_gets_options(room):
    room.write("quizzes/q.toml", CHOICES + QUIZ + 'parts = ["sum"]\n')
    room.build()
    before = parts(room)["1a"]
    room.write("quizzes/q.toml", CHOICES + QUIZ)
    quizgen.amend(room.course, "q")
    assert (parts(room)["1a"], len(parts(room)["1b"].options)) == (before, 5)


@pytest.mark.parametrize("first, then", [(CHOICES, ""), ("", CHOICES)])
def test_an_amendment_cannot_change_how_answers_are_given(room, first, then):
    room.write("quizzes/q.toml", first + QUIZ)
    room.build()
    room.write("quizzes/q.toml", then + QUIZ)
    with pytest.raises(QuizgenError, match="--redraw"):
        quizgen.amend(room.course, "q")


def test_a_scanned_stack_needs_no_marking(tmp_path):
    from tests.sittings import ANN, BOB, Sitting

    room = Sitting(tmp_path / "course", quiz=CHOICES + QUIZ)
    pages = []
    for student in (ANN, BOB):
        (writer,) = room.copy(student, file=f"students/{student}.pdf")
        for label, key in room.keys(student).items():
            wrong = (student, label) == (BOB, "1b")
            writer.bubble(room.region(student, label, "AB"[key == "A"] if wrong else key), "fill")
        pages.append(writer.page)
    room.scan_in(*pages)
    sheets = [room.sheet(student) for student in (ANN, BOB)]
    assert [(sheet.score, sheet.status) for sheet in sheets] == [(4, "graded"), (2, "graded")]
    room.course.close()


def test_the_site_offers_the_options_and_grades_the_one_picked(tmp_path):
    from tests.web.site.visits import Site, online_room

    room = online_room(tmp_path / "course", top=CHOICES)
    site = Site(room)
    visitor = site.start("001")
    radios = visitor.page.select("input[type=radio][name=answer-1a]")
    assert set("ABCDE") <= {each["value"] for each in radios}
    visitor.press("Hand in", room.keys("001"))
    assert room.sheet("001").score == 4
    room.course.close()
