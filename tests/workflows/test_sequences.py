"""What must hold when files are edited, renamed and graded again between commands."""

import re

import pytest

import quizgen
from quizgen import QuizgenError
from quizgen.grading.state import quiz_state
from tests.courses import QUIZ, ROSTER, Classroom, as_work, rows

SOURCE = "problem_bank/own/sums.py"
ONE = '[[problem]]\nquestion = "What is one and one?"\nkey = 2\n'
TWO = '[[problem]]\nquestion = "What is two and three?"\nkey = 5\n'


def answered(room):
    room.build(only=["key"])
    quizgen.grade(room.course, "q", as_work(room.output / "keys/answers.csv"))
    return room


def totals(room):
    return {who: (r["status"], r["score"], r["max_score"]) for who, r in room.grades().items()}


@pytest.mark.parametrize(("first", "then"), [("007", "7"), ("7", "007"), ("ab1", "AB1")])
def test_a_respelled_id_keeps_its_paper_its_marks_and_its_row(tmp_path, first, then):
    room = answered(Classroom(tmp_path / "c", roster=f"id,name\n{first},Ann Example\n"))
    room.write("roster.csv", f"id,name\n{then},Ann Example\n")
    assert room.build().drawn == 0
    assert room.hand_in(then, {"1a": "0"}).score == 3
    assert totals(room) == {first: ("graded", "3", "4")}

    room.write("quizzes/r.toml", QUIZ)
    quizgen.build(room.course, "r", only=["key"])
    quizgen.grade(room.course, "r", as_work(room.root / "build/r/keys/answers.csv"))
    (row,) = rows(quizgen.gradebook(room.course, out=tmp_path / "term.csv").path)
    assert (row["student_id"], row["percent"]) == (first, "87.5")


def test_a_new_student_does_not_take_over_a_similar_id_that_is_still_enrolled(room):
    answered(room).write("roster.csv", f"{ROSTER}1,Di Newcomer,A\n")
    assert room.build().drawn == 1
    assert (totals(room)["1"], totals(room)["001"]) == (("missing", "", "4"), ("graded", "4", "4"))


@pytest.mark.parametrize(
    ("edited", "marks"),
    [
        (TWO, {"2a": 1}),
        (TWO + ONE, {"1a": 1, "2a": 1}),
        (TWO.replace("What is", "Find"), {"2a": 1}),
        (ONE.replace("What is one and one?", "Compute 1 + 1.") + TWO, {"1a": 1, "2a": 1}),
        (f'{ONE}name = "first"\n{TWO}', {"1a": 1, "2a": 1}),
        (f'[[problem]]\nquestion = "Six?"\nkey = 6\n{ONE}{TWO}', {"1a": 1, "2a": 1, "3a": None}),
    ],
)
def test_answers_stay_with_their_question_when_the_quiz_file_is_edited(tmp_path, edited, marks):
    room = answered(Classroom(tmp_path / "c", ONE + TWO))
    for text, expected in [(edited, marks), (ONE + TWO, {"1a": 1, "2a": 1})]:
        room.write("quizzes/q.toml", text)
        quizgen.amend(room.course, "q")
        assert {mark.label: mark.score for mark in room.sheet("001").marks} == expected
        assert room.build().drawn == 0


def test_a_further_choice_in_a_pick_changes_no_issued_paper(tmp_path):
    pick = '[[problem]]\npoints = 4\nfrom = ["own/sums", "intro/capture-recapture"]\n'
    room = answered(Classroom(tmp_path / "c", pick))
    before = room.paper("001")
    room.edit("quizzes/q.toml", '"]', '", "likelihood/binomial-k"]')
    assert quizgen.amend(room.course, "q") == []
    assert room.paper("001") == before


def test_unnamed_parts_cannot_shift_onto_each_others_answers(tmp_path):
    head = '[[problem]]\nquestion = "Add."\n'
    one, two = (f'[[problem.part]]\nprompt = "{n} + {n}"\nkey = {2 * n}\n' for n in (1, 2))
    room = answered(Classroom(tmp_path / "c", head + one + two))
    room.write("quizzes/q.toml", head + two)
    with pytest.raises(QuizgenError, match='`name = "part2"` for 1b'):
        quizgen.amend(room.course, "q")
    room.write("quizzes/q.toml", f'{head}{two}name = "part2"\n')
    quizgen.amend(room.course, "q")
    assert totals(room)["001"] == ("graded", "1", "1")


def test_a_part_added_after_work_came_is_no_zero(room):
    room.build()
    room.hand_in("001", room.keys("001"))
    room.write("quizzes/q.toml", QUIZ + ONE)
    quizgen.amend(room.course, "q")
    added = room.sheet("001").marks[-1]
    assert (room.sheet("001").status, added.score, added.reason) == ("review", None, "added_later")
    assert room.hand_in("002", {"1a": "0", "2a": ""}).status == "graded"
    assert room.hand_in("001", {"2a": "2"}).score == 5


def test_an_excuse_does_not_hide_a_makeup_that_is_in_doubt(room):
    room.build()
    room.write("in/001.ipynb", "{ damaged")
    quizgen.grade(room.course, "q", room.root / "in/001.ipynb")
    quizgen.excuse(room.course, "q", "001")
    quizgen.makeup(room.course, "q", ["001"])
    assert room.sheet("001").status == "excused"
    assert room.hand_in("001", {"1a": "5"}).status == "review"


def test_going_back_to_an_earlier_answer_counts(room):
    room.build()

    def graded(name, text):
        results = quizgen.grade(room.course, "q", room.write(name, text))
        return results.added, room.sheet("001").marks[0].answer, len(results.skipped)

    table = "student_id,part,answer\n001,1a,{}\n002,1a,1\n"
    assert graded("t.csv", table.format(5)) == (2, "5", 0)
    assert graded("t.csv", table.format(6)) == (1, "6", 0)
    assert graded("t.csv", table.format(5)) == (1, "5", 0)
    assert graded("t.csv", table.format(5)) == (0, "5", 0)
    assert graded("a/001.txt", "Answer 1a: 7") == (1, "7", 0)
    assert graded("t.csv", table.format(5) + "003,1a,1\n") == (1, "7", 1)
    assert graded("b/001.txt", "Answer 1a: 8") == (1, "8", 0)
    assert graded("copy/001.txt", "Answer 1a: 7") == (0, "8", 1)
    assert graded("c/001.txt", "Answer 1a:  7\n") == (1, "7", 0)
    assert graded("b/001.txt", "Answer 1a: 8") == (0, "7", 1)


def test_two_files_cannot_share_one_quizs_papers(room):
    answered(room).write("quizzes/next.toml", f'id = "q"\n{ONE}')
    room.write("drafts/q.toml", ONE)
    for name in ("next", "drafts/q.toml"):
        for command in (["build", name, "--redraw"], ["amend", name, "-y"], ["grade", name]):
            run = room.run(*command)
            assert (run.status, "taken by quizzes/q.toml" in run.err) == (1, True)
    assert quizgen.gradebook(room.course, out=room.root / "t.csv").filled == {"q": 3}


def test_the_term_table_has_every_quiz_with_marks_or_says_why_not(room):
    answered(room).write("elsewhere/extra.toml", ONE)
    quizgen.build(room.course, "elsewhere/extra.toml", only=["key"])
    out = room.root / "t.csv"
    assert quizgen.gradebook(room.course, out=out).filled == {"extra": 0, "q": 3}
    (room.root / "quizzes/q.toml").unlink()
    room.write("quizzes/renamed.toml", QUIZ)
    exported = quizgen.gradebook(room.course, out=out)
    assert exported.filled == {"extra": 0, "q": 3}
    assert 'id = "q"' in exported.notes[0]
    room.write("quizzes/renamed.toml", f'id = "q"\n{QUIZ}')
    assert quizgen.gradebook(room.course, out=out).filled == {"extra": 0, "renamed": 3}


def test_a_redraw_leaves_no_stale_table_of_keys(room):
    answered(room).build(redraw=True, only=["notebook"])
    codes = {row["paper"] for row in rows(room.output / "keys/answers.csv")}
    (code,) = (each["paper"] for each in room.variants() if each["student_id"] == "001")
    assert code in codes
    assert code in (room.output / "students/001.ipynb").read_text(encoding="utf-8")


@pytest.mark.parametrize("text", [f"{QUIZ}points = inf", f"weight = inf\n{QUIZ}"])
def test_endless_points_are_refused_before_they_are_recorded(room, text):
    room.write("quizzes/q.toml", text)
    with pytest.raises(QuizgenError, match="expected a number <= 10000"):
        room.build()


def test_lateness_is_judged_by_the_extension_for_that_sitting(tmp_path):
    room = Classroom(tmp_path / "c", f"due = 2020-01-10\nlate_penalty = 0.5\n{QUIZ}")
    room.build(only=["key"])

    def hand_in(name, folder=""):
        key = (room.output / folder / "keys/001.ipynb").read_text(encoding="utf-8")
        code = re.search(r"quizgen (\S{9}) ", key)[1]
        paper = quiz_state(room.course, "q").papers[code]
        lines = [f"Paper code: {code}", *(f"Answer {i.label}: {i.key}" for _, i in paper.parts())]
        quizgen.grade(room.course, "q", room.write(name, "\n".join(lines)))
        return room.sheet("001").score

    def extended(*due, **more):
        quizgen.extend(room.course, "q", "001", *due, **more)
        return room.sheet("001").status, room.sheet("001").score

    assert hand_in("exampleann_LATE_123_4567_quiz.txt") == 2
    assert extended("2999-01-01") == ("graded", 4)
    assert extended("2020-01-20")[0] == "review"
    assert extended(handed_in="2020-01-15") == ("graded", 4)
    assert extended("2020-01-12") == ("graded", 2)
    quizgen.makeup(room.course, "q", ["001"])
    assert hand_in("Quiz_001_attempt_2020-02-01-10-00-00_makeup.txt", "makeup") == 4
    assert extended("2020-01-31") == ("graded", 2)


def test_taking_back_an_answer_that_was_never_accepted_is_an_error(room):
    room.build()
    quizgen.accept(room.course, "q", "1a", "a*b")
    with pytest.raises(QuizgenError, match=r"accepted: 'a\*b'"):
        quizgen.accept(room.course, "q", "1a", "a b", undo=True)


def test_words_that_hold_a_parameters_name_are_accepted_as_typed(room):
    room.build()
    assert room.hand_in("001", {"1a": "a number (see my sheet"}).status == "review"
    quizgen.accept(room.course, "q", "1a", "a number (see my sheet", student="001")
    assert totals(room)["001"] == ("graded", "1", "4")
    with pytest.raises(QuizgenError, match=r"with \* for each product"):
        quizgen.accept(room.course, "q", "1a", "ab + b")


def test_a_file_graded_again_after_other_changes_is_no_new_attempt(room):
    room.build()

    def notebook(name, student, answer):
        blank = (room.output / f"students/{student}.ipynb").read_text(encoding="utf-8")
        return room.write(name, blank.replace('"Answer 1a:', f'"Answer 1a: {answer}'))

    notebook("first/001.ipynb", "001", 0)
    swapped = notebook("first/003.ipynb", "002", room.keys("002")["1a"])
    quizgen.grade(room.course, "q", swapped.parent)
    quizgen.grade(room.course, "q", notebook("then/001.ipynb", "001", room.keys("001")["1a"]))
    quizgen.assign(room.course, "q", "003.ipynb", "003")
    room.edit("roster.csv", "Bob", "Robert")
    room.write("quizzes/q.toml", QUIZ + ONE)
    quizgen.amend(room.course, "q")
    quizgen.void(room.course, "q", "2a")
    assert quizgen.grade(room.course, "q", swapped.parent).added == 0
    assert totals(room)["001"] == totals(room)["003"] == ("graded", "1", "4")


def test_a_versions_letter_is_in_doubt_only_for_work_that_comes_after_a_redraw(tmp_path):
    room = Classroom(tmp_path / "c", f"versions = 2\n{QUIZ}")
    room.build()
    early = room.table("001", {"1a": "5"}, "A")
    quizgen.grade(room.course, "q", early)
    room.build(redraw=True)
    assert quizgen.grade(room.course, "q", early).sheets[0].status == "graded"
    assert "Version A was redrawn" in room.hand_in("002", {"1a": "5"}, "A").doubts[0].message


def test_two_quizzes_cannot_share_an_output_folder(room):
    answered(room).write("evening/q.toml", f'id = "evening"\n{QUIZ}')
    with pytest.raises(QuizgenError, match="build/q holds the papers of quizzes/q"):
        quizgen.build(room.course, "evening/q.toml")


def test_a_makeup_counts_even_if_the_first_sitting_is_graded_after_it(room):
    room.build()
    first = room.paper("001").code
    folder = quizgen.makeup(room.course, "q", ["001"])
    quizgen.grade(room.course, "q", as_work(folder / "keys/answers.csv"))
    sheet = room.hand_in("001", {"1a": "0"}, first)
    assert (sheet.status, sheet.score) == ("graded", 4)


def test_work_that_an_excuse_keeps_from_counting_is_pointed_out(room):
    room.build()
    quizgen.excuse(room.course, "q", "001")
    assert "excuse --undo" in room.run("grade", "q", room.table("001", {"1a": "0"})).out


def test_the_last_makeup_counts_whichever_is_graded_first(built):
    for _ in range(2):
        quizgen.makeup(built.course, "q", ["001"])
    *_, first, second = built.course.records.papers("q").values()
    built.hand_in("001", {part.label: part.key for _, part in second.parts()}, second.code)
    assert built.hand_in("001", {"1a": "1"}, first.code).score == 4


def test_a_makeup_that_comes_back_untouched_releases_no_solutions(built):
    built.hand_in("002", built.keys("002"))
    quizgen.makeup(built.course, "q", ["001"])
    untouched = (built.output / "makeup/students/001.ipynb").read_text(encoding="utf-8")
    quizgen.grade(built.course, "q", built.write("in/001.ipynb", untouched))
    assert quiz_state(built.course, "q").timing.still_sitting() == ["001"]
