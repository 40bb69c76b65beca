"""Tries, release, regrade requests, photos and practice."""

import io
import sys

import pytest
from PIL import Image

import quizgen
from quizgen.grading.decisions.actions import COURSE, Pending, Request
from quizgen.grading.review.review_queue import open_parts
from quizgen.grading.state import quiz_state
from tests.courses import EXERCISE
from tests.web.site.visits import hours, set_due
from tests.workflows.test_fill_in_table import EXERCISE as TABLE

DATA = """# Rents

```python draw
data = Data(rent=rng.uniform(300, 900, size=50).round(0))
```

## count
How many rents are there?

- number: `50`
"""


def told(visitor, label):
    return " ".join(visitor.page.select_one(f"#part-{label} .told").get_text(" ").split())


def numbers(room, student="001"):
    parameters = room.paper(student).variants[0].parameters
    return int(parameters["a"]), int(parameters["b"])


def test_a_try_gives_the_verdict_and_advice_and_the_best_counts(homework):
    (a, b), ann = numbers(homework.room), homework.start("001")
    ann.press("Check 1a", {"1a": str(a - b)})
    assert told(ann, "1a").startswith(f"Partly correct {a - b} That is the difference.")
    ann.press("Check 1a", {"1a": str(2 * (a + b))})
    assert told(ann, "1a").endswith(f"Incorrect {2 * (a + b)} No tries left")
    assert homework.room.sheet("001").marks[0].score == 0.5


def test_no_try_is_had_beyond_the_last(homework):
    ann = homework.start("001")
    old_tab = ann.press("Check 1a", {"1a": "1"}).press("Check 1a", {"1a": "2"}).posted
    stamp = homework.open.store.of_quiz("q")[0].draft("1a").stamp
    ann.posted = (
        old_tab[0],
        old_tab[1] | {"answer-1a": sum(numbers(homework.room)), "stamp-1a": stamp},
    )
    assert "no tries left" in ann.post_again().text and "Correct" not in ann.text
    ann.press("Hand in")
    assert homework.room.sheet("001").score == 0


@pytest.mark.parametrize("again", ["12", " 12 ", "$12$", "(12", "", "12 + x"])
def test_a_repeated_or_unreadable_answer_or_a_refresh_costs_no_try(homework, again):
    ann = homework.start("001").press("Check 1a", {"1a": "12"}).post_again()
    ann.press("Check 1a", {"1a": again})
    assert "try was used" in told(ann, "1a") and told(ann, "1a").endswith("1 try left")


def test_an_answer_that_was_never_checked_counts_at_the_end(homework):
    ann = homework.start("001").press("Check 1a", {"1a": "1"})
    ann.save("1a", homework.room.keys("001")["1a"])
    homework.wait(121)
    homework.open.keep()
    assert homework.room.sheet("001").score == 1


def test_handing_homework_in_checks_it_and_leaves_it_open(homework):
    keys, ann = homework.room.keys("001"), homework.start("001")
    assert "Handed in" in ann.press("Hand in", keys | {"1a": "1"}).text
    assert homework.room.sheet("001").score == 3
    ann.press("Hand in", keys)
    assert homework.room.sheet("001").score == 4


def test_follow_through_is_kept_with_the_answer_that_it_follows(homework):
    ann = homework.start("001").press("Check 1a", {"1a": "10"}).press("Check 1b", {"1b": "20"})
    assert told(ann, "1b").startswith("Follow-through credit")
    ann.press("Check 1a", {"1a": "11"}).press("Check 1b", {"1b": "7"})
    assert [mark.answer for mark in homework.room.sheet("001").marks] == ["10", "20", ""]


def test_a_doubtful_last_try_goes_to_review_and_cannot_lower_an_earlier_one(homework):
    (a, b), room, ann = numbers(homework.room), homework.room, homework.start("001")
    ann.press("Check 1a", {"1a": str(a - b)}).press("Hand in", {"1a": f"({a + b}"})
    assert room.sheet("001").marks[0].open
    for given, counted in ((0, 0.5), (1, 1)):
        quizgen.mark(room.course, "q", "001", "1a", given)
        assert room.sheet("001").score == counted


def test_a_mended_key_finds_the_try_that_was_right(homework):
    (a, b), room, ann = numbers(homework.room), homework.room, homework.start("001")
    ann.press("Check 1a", {"1a": str(a * b)}).press("Check 1a", {"1a": "1"})
    room.edit("problem_bank/own/sums.py", "Number(self.a + self.b,", "Number(self.a * self.b,")
    assert room.run("amend", "q", "--yes").status == 0
    assert room.sheet("001").marks[0].score == 1


def test_a_table_has_a_box_for_each_blank(opening):
    site = opening()
    site.room.write("problem_bank/own/anova.py", TABLE)
    site.room.write("quizzes/t.toml", '[online]\ntries = 2\n[[problem]]\nid = "own/anova"\n')
    quizgen.build(site.room.course, "t", only=["notebook"])
    ann = (
        site.visit("001").get("/work/t").press("Start").press("Save", {"1a": ["(2;", "", "3", ""]})
    )
    assert [box["value"] for box in ann.page.select("[data-blank]")] == ["(2;", "", "3", ""]
    ann.press("Check 1a", {"1a": ["2", "15", "4.5", "40/12"]})
    assert told(ann, "1a").startswith("Correct")


def test_their_own_data_can_be_downloaded_once_they_have_started(opening):
    site = opening()
    site.room.write("problem_bank/own/rents.md", DATA)
    site.room.write("quizzes/d.toml", '[online]\n[[problem]]\nid = "own/rents"\n')
    quizgen.build(site.room.course, "d", only=["notebook"])
    ann, bob = site.visit("001").get("/work/d").press("Start"), site.visit("002")
    address = ann.page.select_one("a[download]")["href"]
    built = site.room.root / "build/d/students/001-1-data.csv"
    assert ann.client.get(address).data == built.read_bytes()
    assert bob.client.get(address).status_code == 404


def test_marks_wait_for_the_last_extension_and_then_a_regrade_enters_the_queue(quiz):
    room, ann = quiz.room, quiz.start("001")
    ann.press("Hand in", room.keys("001") | {"1a": str(numbers(room)[0] - numbers(room)[1])})
    set_due(room, hours(-1))
    quizgen.extend(room.course, "q", "002", hours(1))
    quiz.open.keep()
    assert "3.5" not in ann.get("/").text and "Add them" not in ann.get("/work/q/marks").text
    quizgen.extend(room.course, "q", "002", hours(-0.5))
    assert "3.5 / 4" in ann.get("/").text and "Add them" in ann.get("/work/q/marks").text

    ann.press("Send the request", reason="I misread the sign.")
    assert ann.post_again().status == 400
    assert open_parts(quiz_state(room.course, "q")) == {"1a": 1}
    assert (room.sheet("001").status, room.sheet("001").score) == ("review", 3.5)
    assert "I misread the sign." in room.run("show", "q", "Ann Example").out
    tess = quiz.visit("Tess", staff=True).get("/quiz/q/review")
    assert "I misread the sign." in tess.text
    other = quiz.visit("Instructor", staff=True).get("/quiz/q/review")
    tess.press("Half", comment="It stands.")
    assert other.press("Zero").status == 409
    record = quizgen.show(room.course, "q", "001")
    assert (record.sheet.status, record.decisions[-1].value.marker) == ("graded", "Tess")
    assert "It stands." in ann.get("/work/q/marks").text
    change = room.course.records.last_entry()
    undo = {"csrf": other.page.select_one("input[name=csrf]")["value"], "once": "page"}
    assert other.client.post(f"/quiz/q/changes/{change}/undo", data=undo).status_code == 403
    assert "I misread the sign." in tess.get("/quiz/q/changes").press("Undo").text
    assert open_parts(quiz_state(room.course, "q")) == {"1a": 1}
    edit = Pending(room.course.records, COURSE, Request("page")).done("Changed the settings.")
    assert "the settings" not in tess.get(f"/quiz/q/changes?done={edit.number}").text


def test_release_can_be_held_until_later(opening):
    site = opening(f"release = {hours(1)}")
    ann = site.start("001").press("Hand in", {"1a": "1"})
    set_due(site.room, hours(-1))
    site.open.keep()
    assert "not been released" in ann.get("/work/q/marks").text
    site.wait(61)
    assert "Add them" in ann.get("/work/q/marks").text


def photo(kind, size=(60, 40), **options):
    file = io.BytesIO()
    Image.new("RGB", size, "grey").save(file, kind, **options)
    file.seek(0)
    return {"photo-2a": (file, "IMG_1.bin")}


def test_photos_are_stored_upright_shown_and_go_to_review_as_one_picture(opening):
    site, exif = opening(proof=True), Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "A camera"
    ann = site.start("001").press("Save", **photo("JPEG", exif=exif))
    ann.press("Save", **photo("PNG")).press("Save", **photo("WEBP", (9, 9))).press("Remove photo 3")
    address = ann.page.select_one(".photo img")["src"]
    stored = Image.open(io.BytesIO(ann.client.get(address).data))
    assert stored.size == (40, 60) and not stored.getexif()
    assert site.start("002").client.get(address).status_code == 404
    ann.press("Hand in")
    mark = site.room.sheet("001").marks[-1]
    assert mark.open and Image.open(site.room.root / "scans" / mark.image).size == (60, 100)
    tess = site.visit("Tess", staff=True).get(f"/quiz/q/review?part={mark.label}")
    picture = tess.page.select_one("img.scan")["src"]
    assert tess.client.get(picture, buffered=True).status_code == 200


def test_heic_is_converted_or_clearly_refused(opening, monkeypatch):
    pytest.importorskip("pillow_heif").register_heif_opener()
    ann = opening(proof=True).start("001")
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "pillow_heif", None)
        assert "cannot read HEIC" in ann.press("Save", **photo("HEIF")).text
    assert ann.press("Save", **photo("HEIF")).page.select(".photo img")


def test_what_is_no_photo_is_refused_and_the_text_is_kept(opening):
    ann = opening(proof=True).start("001")
    ann.press("Hand in", {"2a": "By\r\ninduction."}, **{"photo-2a": (io.BytesIO(b"%PDF"), "a.jpg")})
    assert "not a photo" in ann.text and ann.value("answer-2a") == "By\ninduction."


def test_practice_gives_verdicts_and_solutions_and_records_nothing(quiz):
    ann = quiz.visit("001").get("/practice")
    ann.get(ann.page.select_one(".cards a")["href"])
    a, b = (int(each.text) for each in ann.page.select("mn")[:2])
    assert "Add them" not in ann.text
    assert told(ann.press("Check 1a", {"1a": str(a + b)}), "1a").startswith("Correct")
    assert "Add them" in ann.press("Show the solution to 1a").text
    assert quiz.open.store.of_quiz("q") == []
    assert "not open for practice" in ann.get("/practice/1/intro/statistic").text


def test_practice_never_shows_a_draw_that_is_on_an_open_paper(quiz):
    few = EXERCISE.replace("integer(1000, 9000), rng.integer(11, 99)", "integer(101, 104), 11")
    quiz.room.write("problem_bank/own/few.py", few)
    quiz.room.write("quizzes/paper.toml", '[[problem]]\nid = "own/few"\n')
    quizgen.build(quiz.room.course, "paper", only=["notebook"])
    papers = quiz.room.course.records.papers("paper").values()
    taken = {str(paper.variants[0].parameters["a"]) for paper in papers}
    ann = quiz.visit("001")
    seen = {ann.get(f"/practice/{n}/own/few").page.select_one("mn").text for n in range(25)}
    assert seen == {"101", "102", "103", "104"} - taken
