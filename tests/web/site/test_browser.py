"""The site's real flows, in two browsers at a phone's width."""

from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from PIL import Image
from selenium.webdriver import Keys

import quizgen
from quizgen.grading.online.sittings import Edit, seat_of
from quizgen.model.sitting import Draft
from quizgen.web.site.server import serving
from tests.web.site.browsers import Phone, chromium, firefox
from tests.web.site.visits import hours, online_room, set_due
from tests.workflows.test_fill_in_table import EXERCISE as TABLE


@pytest.fixture(scope="module", params=[chromium, firefox])
def phone(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_OFFLINE", "true")
        patch.setenv("SE_AVOID_STATS", "true")
        with request.param() as driver:
            yield Phone(driver)


class Server:
    def __init__(self, room):
        self.room, self.port, self._running = room, 0, ExitStack()
        self.start()

    def start(self):
        self.site, self.port = self._running.enter_context(serving(self.room.root, self.port))

    def stop(self):
        self._running.close()

    def link(self, name, staff=False):
        (link,) = quizgen.links(self.room.course, names=[name], staff=staff)
        return f"http://127.0.0.1:{self.port}{urlsplit(link.address).path}"

    def saved(self, label):
        return self.site.store.of_student("q", "001")[0].draft(label).text


@pytest.fixture
def sit(tmp_path, phone):
    """Starts a server, and Ann's sitting on it."""
    with ExitStack() as stack:

        def start(online):
            server = Server(online_room(tmp_path / "course", online, proof=True))
            stack.callback(server.room.course.close)
            stack.callback(server.stop)
            phone.driver.get(server.link("001"))
            phone.tap("Quiz")
            phone.sees("Saving")
            phone.tap("Start")
            phone.until(lambda: phone.text(".scripted #paper"))
            return server

        yield start
        phone.driver.get("about:blank")


def test_a_quiz_from_the_first_key_to_the_marks(phone, sit, tmp_path):
    server = sit("minutes = 30")
    keys, box = server.room.keys("001"), phone.find("#answer-1a")
    phone.sees("left", "#clock")
    box.send_keys("(2")
    phone.sees("Not read for certain: 1a")
    box.clear()
    box.click()
    phone.tap("square root")
    box.send_keys(f"{keys['1a']}^2")
    phone.until(lambda: phone.text("#reading-1a msqrt"))
    box.send_keys(Keys.ENTER)
    phone.driver.switch_to.active_element.send_keys(keys["1b"])
    phone.find(f"[name=answer-1c][value={keys['1c']}]").click()
    Image.new("RGB", (300, 200), "grey").save(tmp_path / "proof.png")
    phone.find("[type=file]").send_keys(str(tmp_path / "proof.png"))
    phone.sees("Remove photo 1")
    phone.until(lambda: "No answer yet" not in phone.text())
    assert phone.faults() == []
    phone.tap("Hand in")
    phone.sees("Handed in")
    assert phone.faults() == [] and "did not arrive" not in phone.text()
    assert server.room.sheet("001").score == 4

    set_due(server.room, hours(-1))
    server.site.keep()
    phone.driver.get(server.link("001"))
    assert phone.faults() == []
    phone.tap("4 / 6 so far")
    phone.sees("Add them")
    assert phone.faults() == []
    phone.driver.get(server.link("Instructor", staff=True))
    phone.tap("Sittings")
    phone.sees("Handed in: 1")
    assert phone.faults() == []


def test_edits_outlive_a_lost_server_and_a_closed_page(phone, sit):
    server = sit("")
    address = phone.driver.current_url
    server.stop()
    phone.find("#answer-1a").send_keys("12")
    phone.sees("Not saved", "#saving")
    phone.find("#answer-1a").send_keys("3")
    phone.tap("Hand in")
    phone.sees("That did not go through")
    server.start()
    phone.sees("Saved", "#saving")
    assert server.saved("1a") == "123"

    server.stop()
    phone.find("#answer-2a").send_keys("Let $x$ be.")
    phone.driver.get("about:blank")
    server.start()
    phone.driver.get(address)
    phone.until(lambda: phone.text("#reading-2a math"))
    assert server.saved("2a") == phone.find("#answer-2a").get_property("value") == "Let $x$ be."


def test_a_clash_asks_and_only_the_servers_clock_ends_it(phone, sit):
    server = sit("minutes = 30")
    site = server.site
    seat_of(site.store, site.offers["q"], "001").save(
        {"1a": Edit("7", Draft().stamp)}, site.clock()
    )
    phone.driver.execute_script("Date.now = () => 1e13")
    phone.find("#answer-1a").send_keys("8")
    phone.sees("Another window saved “7”")
    phone.tap("Keep this one")
    phone.sees("Saved", "#saving")
    clock = site.clock
    site.clock = lambda: clock() + 1800
    phone.find("#answer-1a").send_keys("9")
    phone.sees("This later edit did not arrive in time: “89”")
    assert server.saved("1a") == "8"


def test_a_table_is_saved_blank_by_blank(phone, sit):
    server = sit("")
    server.room.write("problem_bank/own/anova.py", TABLE)
    server.room.write("quizzes/t.toml", '[online]\ntries = 1\n[[problem]]\nid = "own/anova"\n')
    quizgen.build(server.room.course, "t", only=["notebook"])
    server.site.keep()
    phone.driver.get(f"http://127.0.0.1:{server.port}/work/t")
    phone.tap("Start")
    phone.until(lambda: phone.text(".scripted .fill-in"))
    for blank, value in zip("ABCD", ("2", "15", "4.5", "40"), strict=True):
        phone.find(f"[data-blank={blank}]").send_keys(value)
    phone.tap("divided by")
    phone.driver.switch_to.active_element.send_keys("12")
    phone.until(lambda: "12" in phone.text("#reading-1a mfrac"))
    phone.driver.refresh()
    assert phone.find("[data-blank=C]").get_property("value") == "4.5"
    phone.until(lambda: phone.text("table.scrolls"))
    assert phone.faults() == []
    phone.tap("Check 1a")
    phone.sees("Correct", "#part-1a")
    phone.sees("1 of 2 right so far", "#progress")


def test_homework_and_practice_give_verdicts_in_place(phone, sit):
    server = sit("tries = 2")
    for digit, left in (("1", "1 try left"), ("2", "No tries left")):
        phone.find("#answer-1a").send_keys(digit)
        phone.tap("Check 1a")
        phone.sees(left, "#part-1a")
    phone.find("#answer-1b").send_keys(server.room.keys("001")["1b"])
    phone.tap("Hand in")
    phone.sees("Correct", "#part-1b")
    phone.tap("Home")
    phone.sees("On your own")
    phone.tap("Practice")
    phone.sees("Nothing here is graded")
    phone.tap("Two numbers")
    phone.until(lambda: phone.text(".scripted #paper"))
    phone.find("#answer-1a").send_keys("1/2", Keys.ENTER)
    phone.sees("Read as")
    phone.until(lambda: phone.text(".tries"))
    phone.tap("Show the solution to 1a")
    phone.sees("Add them")
    assert phone.faults() == []
