"""The desk's real flows, in Chromium."""

import base64
import shutil
from contextlib import ExitStack

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

import quizgen
from quizgen.course.storage.records import SUBMISSIONS
from quizgen.model.submission import Doubt, Response, Submission
from quizgen.web.desk.server import serving
from tests.web.desk.visits import mark_of

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="There is no chromium on PATH.")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def tab(browser):
    """Opens a tab on a course's desk. A script's error or a breach of the policy fails the test."""
    faults, addresses = [], {}
    with ExitStack() as stack:

        def open_tab(room, path):
            if room not in addresses:
                addresses[room] = stack.enter_context(serving(room.root))
            base, _, token = addresses[room].partition("/?")
            page = stack.enter_context(browser.new_context(base_url=base)).new_page()
            page.on("pageerror", faults.append)
            page.on("console", lambda each: "Policy" in each.text and faults.append(each.text))
            page.goto(f"{path}{'&' if '?' in path else '?'}{token}")
            return page

        yield open_tab
    assert faults == []


def keys(page, typed):
    """Type keys, the last of which leads to another page."""
    with page.expect_navigation():
        page.keyboard.type(typed)


def violations(page):
    found = Axe().run(page).response["violations"]
    return [(page.url, each["id"], each["nodes"][0]["html"]) for each in found]


def test_a_scanned_answer_is_shown_with_its_page_one_key_away(tab, versions):
    for name in ("crop.png", "page.png"):
        versions.write(f"scans/{name}", "").write_bytes(base64.b64decode(PIXEL))
    response = Response("1a", "", Doubt("handwritten", "By hand."), "crop.png", "page.png")
    code = next(iter(versions.course.records.papers("q")))
    work = Submission(source="scan.pdf", student="001", code=code, responses=(response,))
    versions.course.records.add("q", SUBMISSIONS, [work])
    page = tab(versions, "/quiz/q/review")
    expect(page.get_by_alt_text("The scanned answer to 1a")).to_have_js_property("naturalWidth", 1)
    page.keyboard.type("p")
    expect(page.get_by_alt_text("A whole scanned page")).to_be_visible()
    page.keyboard.type("p")
    expect(page.get_by_alt_text("A whole scanned page")).to_be_hidden()
    keys(page, "f\n")
    assert mark_of(versions, "001", "1a").score == 1


def test_the_bar_of_a_mean_sits_on_its_letter(tab, room):
    room.write(
        "quizzes/m.toml", "[[problem]]\nquestion = 'Is $\\bar X$ unbiased?'\nrubric = ['Yes.']\n"
    )
    quizgen.build(room.course, "m", only=["notebook"])
    quizgen.grade(room.course, "m", room.table("001", {"1a": "It is."}))
    accented = tab(room, "/quiz/m/review").locator("mover").first
    letter = accented.locator("mi").bounding_box()
    assert accented.bounding_box()["height"] < 1.6 * letter["height"]


def test_a_dropped_file_is_graded_and_assigned(tab, room):
    page = tab(room, "/")
    assert violations(page) == []
    page.goto("/quiz/q")
    dragged = page.evaluate_handle(
        """text => {
            const dragged = new DataTransfer();
            dragged.items.add(new File([text], "stray.csv"));
            return dragged;
        }""",
        "student_id,part,answer\n999,1a,77\n",
    )
    with page.expect_navigation():
        page.dispatch_event("main", "drop", {"dataTransfer": dragged})
    page.get_by_role("button", name="Record it").click()
    page.get_by_role("link", name="1 in doubt").click()
    page.get_by_label("Student").fill("002")
    assert violations(page) == []
    keys(page, "\n")
    assert violations(page) == []
    with page.expect_navigation():
        page.get_by_role("button", name="Record it").click()
    assert mark_of(room, "002", "1a").answer == "77"


def test_an_exercise_is_tried_and_set(tab, room):
    page = tab(room, "/bank/own/sums")
    key = page.locator("code.typed").first
    before = key.text_content()
    keys(page, "d")
    page.get_by_label("Try an answer to 1a").fill(before)
    expect(page.locator("#verdict-1a")).to_contain_text("Incorrect")
    page.get_by_label("Try an answer to 1a").fill(key.text_content())
    expect(page.locator("#verdict-1a")).to_contain_text("Correct")
    assert violations(page) == []
    page.get_by_label("Set 1c").uncheck()
    keys(page, "d")
    keys(page, "a")
    page.get_by_label("Points for exercise 1").fill("5")
    keys(page, "\n")
    assert not (room.root / "quizzes/week02.toml").exists()
    with page.expect_navigation():
        page.get_by_role("button", name="Save the quiz").click()
    (entry,) = room.course.quiz("week02").file.problem
    assert (entry.id, entry.parts, entry.points) == ("own/sums", ["sum", "double"], 5)
