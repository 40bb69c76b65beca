import gc
import shutil
import weakref

import quizgen
from tests.courses import ROSTER, as_work, rows


def test_the_tables_keep_missing_excused_and_zero_apart(built):
    built.hand_in("001", {"1a": "=1+1"})
    built.hand_in("001", {"1a": "3"})
    quizgen.excuse(built.course, "q", "002", reason="Ill")
    assert [list(row.values()) for row in built.grades().values()] == [
        ["001", "Ann Example", "graded", "0", "4", "0", "0", "0"],
        ["002", "Bob Sample", "excused", "", "4", "", "", ""],
        ["003", "Cy Madeup", "missing", "", "4", "", "", ""],
    ]
    header = list(rows(built.output / "grades/answers.csv")[0])
    assert header == ["student_id", "part", "answer", "verdict", "reason", "score"]
    assert [path.name for path in (built.output / "grades/feedback").iterdir()] == ["001.html"]


def test_a_formula_stays_text(built):
    built.hand_in("001", {"1a": "=HYPERLINK(1)"})
    assert rows(built.output / "grades/answers.csv")[0]["answer"] == "'=HYPERLINK(1)"


def test_grading_twice_changes_nothing_and_deleting_build_loses_nothing(built):
    table = built.table("001", built.keys("001"))
    assert quizgen.grade(built.course, "q", table).added == 1
    grades, records = built.grades(), (built.root / "records.sqlite").read_bytes()
    shutil.rmtree(built.root / "build")
    again = quizgen.grade(built.course, "q", table)
    assert (again.added, again.repeated) == (0, 1)
    assert (built.grades(), (built.root / "records.sqlite").read_bytes()) == (grades, records)
    assert (built.output / "grades/feedback/001.html").exists()


def test_a_dropped_student_keeps_their_marks_and_is_not_missing(built):
    built.hand_in("001", built.keys("001"))
    built.write("roster.csv", "id,name\n003,Cy Madeup\n")
    quizgen.grade(built.course, "q")
    assert {name: row["score"] for name, row in built.grades().items()} == {"003": "", "001": "4"}


def test_unmatched_work_is_listed_until_it_is_assigned(built):
    results = quizgen.grade(built.course, "q", built.table("nobody", built.keys("002")))
    (attempt,) = results.unmatched
    quizgen.assign(built.course, "q", attempt.id, "Bob Sample")
    assert built.grades()["002"]["score"] == "4"
    assert not quizgen.grade(built.course, "q").unmatched


def test_a_late_enrolment_is_missing_and_then_gets_a_paper(built):
    built.write("roster.csv", ROSTER + "004,Di Late,A\n")
    assert built.hand_in("004", {"1a": "1"}).status == "review"
    assert built.build().drawn == 1
    assert built.hand_in("004", built.keys("004")).score == 4


def test_a_makeup_has_fresh_numbers_and_feeds_the_same_column(built):
    original = built.paper("001")
    quizgen.excuse(built.course, "q", "001")
    folder = quizgen.makeup(built.course, "q", ["001"])
    assert built.paper("001").variants[0].parameters != original.variants[0].parameters
    assert built.sheet("001").status == "excused"
    quizgen.grade(built.course, "q", as_work(folder / "keys/answers.csv"))
    assert (built.grades()["001"]["status"], built.grades()["001"]["score"]) == ("graded", "4")


def test_a_makeup_marked_by_pen_replaces_the_first_sitting(built):
    built.hand_in("001", {"1a": "1"}, built.paper("001").code)
    folder = quizgen.makeup(built.course, "q", ["001"])
    code = rows(folder / "keys/answers.csv")[0]["paper"]
    for label in ("1a", "1b", "1c"):
        quizgen.mark(built.course, "q", "001", label, 1, paper=code)
    assert (built.sheet("001").code, built.sheet("001").score) == (code, 3)


def test_drawing_a_makeup_does_not_unsettle_earlier_work(built):
    built.hand_in("001", built.keys("001"))
    quizgen.makeup(built.course, "q", ["001"])
    assert (built.sheet("001").status, built.sheet("001").score) == ("graded", 4)


def test_a_course_that_is_no_longer_used_is_freed(built):
    with quizgen.Course(built.root) as course:
        quizgen.grade(course, "q")
    watched = weakref.ref(course)
    del course
    gc.collect()
    assert watched() is None
