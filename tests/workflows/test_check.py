import pytest

import quizgen
from quizgen import QuizgenError

SOURCE = "problem_bank/own/sums.py"


def test_a_sound_exercise_passes_and_says_what_is_unaudited(room):
    (checked,) = quizgen.check(room.course, ["own/sums"], draws=3)
    assert (checked.failures, checked.distinct) == ([], 20)
    assert (checked.audited, checked.unaudited) == ({"sum", "double"}, {"larger": "choice"})


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("Number(self.a + self.b,", "Number(self.a + self.b + 1,", ["part 'sum'", "audit found"]),
        (
            "(self.a + self.b), integer=True",
            "(self.a + self.b), rtol=0.2",
            ["'double'", "tolerance"],
        ),
        ("Mistake(self.a - self.b,", "Mistake(self.b + self.a,", ["'sum'", "accept its mistake"]),
        ('"2*s"', '"3*s"', ["'double'", "follow-through"]),
        ('"Neither"', '"$b$"', ["'larger'", "read the same"]),
        ('"Add them."', r'r"$\fracc12$"', ["sum", "fracc"]),
        ('"Add them."', '"<<total>>"', [":22: ", "'total' is undefined"]),
        ("total + total}", "total / 0}", [":43: ", "ZeroDivisionError"]),
        ("total + total}", "Estimate(2 * total, total)}", ["'double'", "too large"]),
        ('return {"sum"', '{"sum"', ["`audit` must return a dict"]),
        ("return cls(", "cls(", ["`return cls(...)`"]),
        ("Number(self.a + self.b, integer=True)", "3", [":21: ", "not a bare key"]),
        ("mistakes=[", "mistakes=[3, ", [":21: ", "`mistakes` must be a list"]),
        ('"sum": total', '"summ": total', ["summ", "does not exist"]),
        ("return cls(", "require(False)\n        return cls(", ["`require`"]),
    ],
)
def test_a_planted_fault_is_found(room, old, new, words):
    room.edit(SOURCE, old, new)
    result = room.run("check", "own/sums", "--draws", 2)
    assert result.status == 1
    for word in ["sums.py", "own/sums", "seed 1", *words]:
        assert word in result.out


@pytest.mark.parametrize(("bias", "passes"), [(0, True), (5, False)])
def test_a_simulation_audits_within_its_standard_error(room, bias, passes):
    simulated = f"Estimate.mean_of(rng.numpy().normal(2 * total + {bias}, 10, 10_000))"
    room.edit(SOURCE, "total + total}", simulated + "}")
    assert (not quizgen.check(room.course, ["own"], draws=3)[0].failures) == passes


def test_draws_must_vary(room):
    room.edit(SOURCE, "rng.integer(1000, 9000), rng.integer(11, 99)", "50, 3")
    assert "same parameters" in quizgen.check(room.course, ["own"], draws=1)[0].failures[0]


def test_a_file_that_does_not_load_points_at_its_line(room):
    room.edit(SOURCE, "    b: int", "    b: int int")
    assert "sums.py:12: SyntaxError" in quizgen.check(room.course, ["own"])[0].failures[0]


def test_a_new_exercise_passes_and_is_never_overwritten(room):
    path = quizgen.new_exercise(room.course, "my-topic/first-try")
    (checked,) = quizgen.check(room.course, ["my-topic/first-try"], draws=3)
    assert (checked.failures, checked.unaudited) == ([], {})
    path.write_text("mine")
    for name in ("my-topic/first_try", "../up", "plain"):
        with pytest.raises(QuizgenError):
            quizgen.new_exercise(room.course, name)
    assert path.read_text() == "mine"


def test_a_course_overrides_a_shipped_exercise(room):
    room.write("problem_bank/intro/capture_recapture.py", (room.root / SOURCE).read_text())
    assert room.course.bank()["intro/capture-recapture"].title == "Two numbers"


def test_watching_sees_an_edit_and_previews_record_nothing(room):
    from quizgen.workflows.authoring.preview import saves

    records = (room.root / "records.sqlite").read_bytes()
    watcher = saves(room.course, "q")
    assert len(quizgen.preview(next(watcher), "quizzes/q.toml", draws=2)) == 8
    room.edit(SOURCE, "Double it.", "Double IT.")
    assert "Double IT." in quizgen.preview(next(watcher), "own/sums")[1].read_text()
    assert (room.root / "records.sqlite").read_bytes() == records


def test_copying_and_stock_answers_are_reported(room):
    room.write(
        "problem_bank/own/guess.md",
        "# Guess\n\n```python draw\na = rng.integer(101, 140)\n```\n\nLet $a = <<a>>$.\n\n"
        "## own\nDouble it.\n\n- number: `2*a`\n\n"
        "## stock\nDivide it by itself.\n\n- number: `a/a`\n\n"
        "## same\nExpand it.\n\n- expression: `(t + 1)^2`; vars: t real\n",
    )
    guess, sums = quizgen.check(room.course, ["own"], draws=1)
    assert (guess.draws, sums.draws) == (40, 500)
    assert guess.copying["own"].neighbour < 0.2
    assert (guess.copying["stock"], guess.copying["same"]) == ((1, "1"), (1, ""))
    assert sums.copying == {"sum": (0, ""), "double": (0, "")}
    said = room.run("check", "own/guess", "--draws", "1").out
    assert "only 40 different draws" in said
    assert "stock: the stock answer 1 is right" in said
    assert "same: a neighbour's key is right on 100%" in said
