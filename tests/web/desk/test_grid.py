import quizgen
from tests.web.desk.visits import found, mark_of


def test_a_shared_version_must_be_named_and_then_counts(versions, visit):
    desk = visit(versions)
    assert desk.row("001").json["cells"] == {}
    assert desk.row("001", "C").status_code == 400
    row = desk.row("001", "b")
    for label, score in {"1a": "1", "1b": "0", "1c": "1", versions.proof: "1.5"}.items():
        saved = desk.enter(row, label, score)
    assert (saved.json["status"], saved.json["total"]) == ("graded", "3.5 / 6")
    assert versions.paper("001").holder == desk.row("001").json["paper"] == "B"


def test_two_tabs_cannot_choose_different_versions_unnoticed(versions, visit):
    desk = visit(versions)
    one, other = desk.row("001", "A"), desk.row("001", "B")
    desk.enter(one, "1a", "1")
    assert desk.enter(other, "1b", "2").status_code == 409
    assert desk.enter(one, "1a", "0").status_code == 409
    assert desk.enter(desk.row("001", "B"), "1b", "2").status_code == 200
    assert versions.paper("001").holder == "B"


def test_undoing_the_only_mark_leaves_the_student_missing(versions, visit):
    desk = visit(versions)
    saved = desk.enter(desk.row("001", "A"), "1a", "0")
    desk.post("/quiz/q/grid/undo", change=saved.json["change"])
    undone = desk.row("001", "A")
    assert versions.sheet("001").status == "missing"
    desk.enter(undone, "1b", "2")
    assert desk.enter(undone, "1a", "1").status_code == 200
    assert versions.sheet("001").score == 3


def test_an_emptied_box_returns_to_the_checker_and_keeps_the_comment(desk, room):
    quizgen.mark(room.course, "q", "002", "1a", 0, comment="See me.")
    desk.enter(desk.row("002"), "1a", "")
    mark = mark_of(room, "002", "1a")
    assert (mark.score, mark.comment) == (1, "See me.")


def test_a_mark_that_would_not_count_is_refused(desk, room):
    assert desk.row("001", room.paper("002").code).status_code == 400
    quizgen.excuse(room.course, "q", "002")
    assert "is excused" in desk.enter(desk.row("002"), "1a", "1").text


def test_students_are_found_by_name_id_or_code(desk, room):
    room.edit("roster.csv", "Cy", "José")
    for text, students in {
        "jose": ["003"],
        "": ["002", "003", "001"],
        "AMPLE": ["002", "001"],
        "003": ["003"],
        room.paper("002").code.lower().replace("-", ""): ["002"],
        "nobody": [],
    }.items():
        response = desk.get("/quiz/q/grid", query_string={"find": text})
        assert found(r'data-student="(.*?)"', response) == students


def test_the_formulas_of_a_proof_are_typeset_beside_the_key(desk):
    given = desk.get("/quiz/q/grid/key?student=003&paper=").text.rpartition("Given:")[2]
    assert "<msup>" in given
    assert "$x^2$" not in given
