"""Settling scanned pages in the desk."""

import pytest

import quizgen
from tests.sittings import ANN, BOB, CY, Sitting, full, without_code
from tests.web.desk.visits import found

FILES = "/quiz/q/files"
SUBMISSION = r'name="submission" value="(.*?)"'


@pytest.fixture
def sitting(tmp_path):
    roster = f"id,name\n{ANN},Ann\n{BOB},Bob\n{CY},Cy\n4073,Dee\n"
    made = Sitting(tmp_path, versions=1, roster=roster)
    yield made
    made.course.close()


def test_an_unread_page_is_assigned_by_its_number(sitting, visit):
    for absent in (ANN, BOB, "4073"):
        quizgen.excuse(sitting.course, "q", absent)
    first, second = sitting.written(CY, "B")
    sitting.scan_in(first, without_code(second))
    desk = visit(sitting)
    shown = desk.get(FILES)
    assert 'name="page"' in shown.text
    form = {"action": "assign", "submission": found(SUBMISSION, shown), "student": "Cy"}
    assert "has no page 7" in desk.post(FILES, page="7", **form).text
    assert desk.post(FILES, page="two", **form).status_code == 400
    done = desk.post(FILES, page="2", **form).text
    assert ("No file is in doubt" in done, "Restore" in done) == (True, False)
    assert (sitting.readings(CY), len(sitting.sheet(CY).pages)) == (full("B"), 2)


def test_the_names_near_an_absentees_id_are_confirmed_or_mended_at_once(sitting, visit):
    sitting.scan_in(*sitting.written(ANN, "A"), *sitting.written(BOB, "B", digits="4073"))
    desk = visit(sitting)
    shown = desk.get(FILES)
    assert found(r'name="student" list="students" value="(.*?)"', shown) == [ANN, "4073"]
    form = {"action": "assign", "submission": found(SUBMISSION, shown)}
    form["shown"] = found(r'name="shown" value="(.*?)"', shown)
    assert desk.post(FILES, student=[ANN, "Nobody"], **form).status_code == 400
    assert sitting.doubts(ANN) == ["near_id"]
    assert "No file is in doubt" in desk.post(FILES, student=[ANN, BOB], **form).text
    other_tab = desk.post(FILES, student=[ANN, "4073"], **form)
    assert (other_tab.status_code, f"gone to {BOB}" in other_tab.text) == (409, True)
    assert [sitting.readings(each) for each in (ANN, BOB, "4073")] == [full("A"), full("B"), []]


def test_scoring_by_hand_is_not_offered_for_a_doubt_that_it_would_not_settle(sitting, visit):
    sitting.scan_in(*sitting.written(CY))
    sitting.scan_in(*sitting.written(BOB, digits=CY))
    shown = visit(sitting).get(FILES).text
    assert ("a doubt about their work" in shown, "Score every part" in shown) == (True, False)
