import pytest

import quizgen
from quizgen import QuizgenError
from tests.courses import QUIZ


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('title = "Quiz\n', ["line 1"]),
        ('title = "Quiz"\n', ["no exercise", "[[problem]]"]),
        ("titel = 'x'\n" + QUIZ, ["`titel`", "`title`"]),
        (QUIZ + "pionts = 2\n", ["problem 1", "`pionts`", "`points`"]),
        (QUIZ + "points = 'two'\n", ["problem 1, points", "a number"]),
        (QUIZ + "points = -1\n", ["problem 1, points", "> 0"]),
        (QUIZ + "case = 'tie'\n", ["problem 1", "no case 'tie'"]),
        (QUIZ + "parts = ['total']\n", ["no part 'total'", "sum, double, larger"]),
        (QUIZ + "key = 3\n", ["`key` belongs with `question`"]),
        (QUIZ + "[[problem]]\nid = 'own/sum'\n", ["problem 2", "Did you mean own/sums"]),
        ("[[problem]]\npick = 2\nfrom = ['own/sums']\n", ["pick = 2"]),
        ("[[problem]]\npoints = 1\n", ["exactly one of"]),
        ('[[problem]]\nquestion = "$\\frac12$"\nkey = 1\n', ["single quotes"]),
        ('[[problem]]\nquestion = "$\\theta$"\nkey = 1\n', ["single quotes"]),
        ("[[problem]]\nquestion = 'How many?'\n", ["needs a `key`"]),
        ("[[problem]]\nquestion = '<<m>>?'\nkey = 1\n", ["'m' is undefined"]),
        ("due = 'Friday'\n" + QUIZ, ["due", "Friday"]),
        ("spares = 2\n" + QUIZ, ["`versions`"]),
    ],
)
def test_a_broken_quiz_file_is_explained_and_nothing_is_recorded(room, text, words):
    room.write("quizzes/q.toml", text)
    with pytest.raises(QuizgenError) as raised:
        room.build()
    for word in ["q.toml", *words]:
        assert word in str(raised.value)
    assert not room.course.records.papers("q")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_quiz_file_may_be_saved_by_any_editor(room, encoding):
    text = QUIZ.replace("Quiz", "Contrôle").replace("\n", "\r\n")
    (room.root / "quizzes/q.toml").write_bytes(text.encode(encoding))
    assert room.course.quiz("q").title == "Contrôle"


def test_parts_and_points_shape_the_paper(room):
    room.write("quizzes/q.toml", QUIZ + "parts = ['double', 'larger']\npoints = 6\n")
    room.build()
    parts = [part for _, part in room.paper("001").parts()]
    assert [(i.label, i.name, i.points) for i in parts] == [
        ("1a", "double", 4),
        ("1b", "larger", 2),
    ]
    assert parts[0].follow is None


def test_picks_vary_and_are_worth_the_same(room):
    room.write("roster.csv", "id,name\n" + "".join(f"s{n},N{n}\n" for n in range(30)))
    room.write("quizzes/q.toml", "[[problem]]\npoints = 4\nfrom = ['own/sums', 'own/coin']\n")
    quizgen.new_exercise(room.course, "own/coin")
    room.build()
    papers = room.course.records.papers("q").values()
    assert {paper.variants[0].problem for paper in papers} == {"own/sums", "own/coin"}
    assert {round(paper.points, 9) for paper in papers} == {4}


def test_a_question_in_the_quiz_file_draws_and_grades(room):
    room.write(
        "quizzes/q.toml",
        """
        [[problem]]
        question = 'With $n = <<n>>$ and $p = <<p>>$, find the mean.'
        parameters = { n = { from = 5, to = 30 }, p = [0.1, "1/3"] }
        require = ["n > 20"]
        key = "n*p"
        mistakes = [{ key = "n", feedback = "Not all <<n>>.", credit = 0.25 }]
        """,
    )
    room.build()
    n, p = room.paper("001").variants[0].parameters.values()
    assert n > 20
    assert room.hand_in("001", {"1a": n}).marks[0].advice == f"Not all {n}."
    assert room.sheet("001").score == 0.25
    assert room.hand_in("001", {"1a": f"{n}*{p}"}).score == 1
