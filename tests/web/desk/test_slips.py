"""Each kind of slip of the hand while marking, in Chromium and in Firefox."""

import time
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from selenium.webdriver import ActionChains, Keys

import quizgen
from quizgen.grading.decisions.actions import actions_of
from quizgen.web.desk import app, grid
from quizgen.web.desk.server import serving
from tests.web.desk.visits import mark_of, scores
from tests.web.site.browsers import Phone, chromium, firefox


class Screen(Phone):
    def start(self, room, path, port=0):
        address = self.running.enter_context(serving(room.root, port))
        self.port = urlsplit(address).port
        address = address.replace("/?", path + "?&"["?" in path])
        # A connection that the browser opened ahead may still lead to a desk that was closed.
        self.until(lambda: self.driver.get(address) or self.text("main"))

    def type(self, keys):
        ActionChains(self.driver, duration=0).send_keys(keys.replace("\n", Keys.ENTER)).perform()

    def shows(self, words, selector="body"):
        self.sees(words, selector)
        self.until(lambda: self.driver.execute_script("return document.readyState") == "complete")

    def value(self, selector):
        return self.find(selector).get_property("value")


@pytest.fixture(scope="module", params=[chromium, firefox])
def driver(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_OFFLINE", "true")
        patch.setenv("SE_AVOID_STATS", "true")
        with request.param(1280, 900) as driver:
            yield driver


@pytest.fixture
def screen(driver):
    screen = Screen(driver, 1280)
    with ExitStack() as screen.running:
        yield screen


def changes(room):
    return [each.value.words for each in actions_of(room.course.records, "q")]


def test_a_double_click_marks_one_answer_and_back_and_undo_stay_true(screen, room):
    screen.start(room, f"/quiz/q/review?part={room.proof}")
    zero = screen.find("[value=zero]")
    ActionChains(screen.driver, duration=0).click(zero).pause(0.15).click().perform()
    screen.shows("Cy Madeup", "#answerer")
    assert scores(room, room.proof) == [0, 0, None]
    screen.type("qnNo finish.\n\n")
    screen.shows("Ann Example", "#answerer")
    screen.driver.back()
    screen.shows("Cy Madeup", "#answerer")
    assert screen.value("#comment") == "No finish."
    assert "not saved yet" not in screen.text()
    assert "and 1 more: 0 of 2" in screen.text("#done")
    screen.type("u\n")
    screen.shows("Undone", "#done")
    screen.driver.refresh()
    assert (scores(room, room.proof), len(changes(room))) == ([None, None, 1], 3)
    assert screen.faults() == []


def test_back_and_reload_lead_from_a_question_to_the_page_of_its_form(screen, room):
    screen.start(room, "/quiz/q/student?id=002")
    screen.find("[value=excuse]").send_keys(Keys.ENTER)
    screen.shows("Nothing is recorded yet")
    screen.driver.refresh()
    screen.shows("Absence and lateness")
    screen.find("[value=excuse]").send_keys(Keys.ENTER)
    screen.shows("Nothing is recorded yet")
    screen.find("main button").send_keys(Keys.ENTER)
    screen.shows("Excused Bob", "#done")
    screen.driver.back()
    screen.shows("Take back the excuse")
    assert screen.driver.current_url.endswith("/quiz/q/student?id=002")
    assert changes(room) == ["Excused Bob Sample."]


def test_stray_words_save_nothing_and_stay_with_their_student_through_a_restart(screen, room):
    screen.start(room, f"/quiz/q/review?part={room.proof}")
    for words in ("half of it", "just why?", "2 zeros", "use fizz", "nice"):
        screen.type(words + "\n")
    note = "half of it\njust why?\n2 zeros\nuse fizz\nnice"
    assert (screen.value("#comment"), screen.value("#score"), changes(room)) == (note, "", [])
    screen.type("wj")
    screen.shows("Cy Madeup", "#answerer")
    assert screen.value("#comment") == ""
    screen.running.close()
    quizgen.mark(room.course, "q", "001", room.proof, comment="Theirs.")
    screen.start(room, f"/quiz/q/review?part={room.proof}&student=001", screen.port)
    assert screen.value("#comment") == f"Theirs.\n{note}"
    screen.type("9\n")
    screen.shows("from 0 to 2")
    assert screen.find("[name=step][value='1']").is_selected()
    screen.type("h\n")
    screen.shows("Saved", "#done")
    assert mark_of(room, "001", room.proof).comment == f"Theirs.\n{note}"
    assert scores(room, room.proof) == [1, None, None]


def test_fast_entry_neither_drops_nor_shifts_a_score(screen, versions, monkeypatch):
    slow = grid.find_students
    monkeypatch.setattr(grid, "find_students", lambda *given: time.sleep(0.3) or slow(*given))
    monkeypatch.setattr(grid, "_ROWS", 1)

    def row(student):
        return [mark.score for mark in versions.sheet(student).marks]

    screen.start(versions, "/quiz/q/grid")
    # The 9 is too much, and the page turns after each student.
    screen.type("b\nf\n1.25\nz\n9\n" + "a\n1\n2\nh\n0.5\n" + "a\n0\n8\n")
    screen.until(lambda: row("001")[:1] == [0])
    screen.sees("The red boxes are not saved.")
    assert (row("002"), row("003")) == ([1, 1.25, 0, None], [1, 2, 0.5, 0.5])
    assert screen.value("[aria-invalid=true]") == "9"
    screen.sees("version A", "#key")
    assert screen.faults() == []
    screen.sees("not 8", "#problem")
    screen.find("[aria-label='Ann Example, 1b']").click()
    screen.type(Keys.ESCAPE)
    assert ("not 9" in screen.text("#problem"), "not 8" in screen.text("#problem")) == (True, False)
    screen.find("[aria-invalid=true]").click()
    screen.type(Keys.ESCAPE + "2\n")
    screen.sees("All saved.")
    assert row("002") == [1, 1.25, 0, 2]

    screen.type("madeup\n0\n")
    screen.until(lambda: row("003")[0] == 0)
    screen.type("u\n")
    screen.sees("Undone")
    count = len(changes(versions))
    screen.type("hazel fuzz\n")
    screen.sees("Nobody matches that.")
    assert (row("003"), len(changes(versions))) == ([1, 2, 0.5, 0.5], count)


def test_a_double_click_withdraws_one_file_and_the_other_pages_are_sound(screen, room):
    quizgen.grade(room.course, "q", *(room.table(each, {"1a": "7"}) for each in ("998", "999")))
    screen.start(room, "/quiz/q/files")
    withdraw = screen.find("[value=withdraw]")
    ActionChains(screen.driver, duration=0).click(withdraw).pause(0.15).click().perform()
    screen.shows("Withdrew", "#done")
    assert len(changes(room)) == 1
    for path in ("changes", "part/1a", "student?id=001"):
        screen.driver.get(f"http://127.0.0.1:{screen.port}/quiz/q/{path}")
        assert screen.faults() == []


def test_a_second_click_does_nothing_on_a_page_whose_scripts_are_still_loading(
    screen, room, monkeypatch
):
    def slowly(name):
        time.sleep(1.5 * name.endswith("drafts.js"))
        response = asset(name)
        response.headers["Cache-Control"] = "no-store"
        return response

    asset = app.asset
    monkeypatch.setattr(app, "asset", slowly)
    screen.start(room, f"/quiz/q/review?part={room.proof}")
    zero = screen.find("[value=zero]")
    ActionChains(screen.driver, duration=0).click(zero).pause(0.7).click().perform()
    screen.shows("Cy Madeup", "#answerer")
    assert not screen.find("[name=step]").is_selected()
    assert scores(room, room.proof) == [0, 0, None]
