"""What the pages say of tables, data, proofs and progress."""

import quizgen
from tests.web.site.visits import hours, set_due
from tests.workflows.test_fill_in_table import EXERCISE as TABLE


def sitting_of(site, exercise):
    """Ann at the quiz `t`, which holds this exercise."""
    text = f'due = {hours(1)}\n[online]\n[[problem]]\nid = "{exercise}"\n'
    site.room.write("quizzes/t.toml", text)
    quizgen.build(site.room.course, "t", only=["notebook"])
    return site.visit("001").get("/work/t").press("Start")


def test_a_table_says_what_is_due_and_reads_each_blank_by_itself(quiz):
    quiz.room.write("problem_bank/own/anova.py", TABLE)
    ann = sitting_of(quiz, "own/anova")
    assert "significant digits" in ann.page.select_one("#how-1a").text
    assert ann.page.select_one("[data-blank=C]")["aria-label"] == "Answer 1a, blank C: Between, F"
    assert ann.save("1a", "A = 2\nB = 30/2\nC = 1").json["reading"].count("<math") == 3
    for unfinished in ("1/(2", "3 -", "3/"):
        reading = ann.save("1a", f"A = {unfinished}\nB = 15").json["reading"]
        assert "Look again at A" in reading and "B" not in reading


def test_data_are_named_as_they_download_and_stay_after_the_release(quiz):
    ann = sitting_of(quiz, "linear-models/one-way-anova")
    assert "in the file t-1-data.csv" in ann.text
    assert all(heading.text for heading in ann.page.select("th"))
    data = ann.client.get(ann.page.select_one("a[download]")["href"]).data
    ann.press("Hand in", {"1b": "0.5"})
    quiz.open.keep()
    assert ann.client.get("/work/t/marks/data/t-1-data.csv").status_code == 400
    quiz.wait(61)
    link = ann.get("/work/t/marks").page.select_one("a[download]")["href"]
    assert data.startswith(b"brand,hours") and ann.client.get(link).data == data


def test_homework_shows_how_far_one_has_come_and_a_quiz_does_not(homework, quiz):
    keys = homework.room.keys("001")
    ann = homework.start("001").press("Check 1a", {"1a": keys["1a"], "1c": keys["1c"]})
    ann.press("Check 1a", {"1a": "-1"}).press("Check 1b", {"1b": "-1"})
    told = [link["aria-label"] for link in ann.page.select("#progress a")]
    assert told == ["1a: Correct", "1b: Incorrect", "1c: not checked"]
    assert "1 of 3 right so far" in ann.get("/").text
    ann = quiz.start("001").press("Save", quiz.room.keys("001"))
    assert "so far" not in ann.text + ann.get("/").text


def test_a_proof_stays_typeset_and_marks_do_not_repeat_themselves(opening):
    site = opening("minutes = 1", proof=True)
    assert "1 minute " in site.visit("001").text
    ann = site.start("001").press("Hand in", site.room.keys("001") | {"2a": "So $x^2$ <b>."})
    assert ann.page.select("#receipt msup") and "<b>." in ann.text
    set_due(site.room, hours(-1))
    site.open.keep()
    assert ann.get("/work/q/marks").page.select("#part-2a .typed msup")
    terms = [term.text for term in ann.page.select("#part-1c dt")]
    assert "Your answer" in terms and not {"Read as", "Verdict"} & set(terms)
    bob = site.visit("002").get("/work/q/marks")
    assert bob.status == 200 and "Nothing was handed in" in bob.text and "Add them" not in bob.text


def test_grade_names_those_who_are_only_missing_so_far(quiz):
    quiz.start("001").press("Hand in")
    quiz.start("002").save("1a", "1")
    note = "Still working on the site, and missing until their sittings end: 002."
    assert note in quizgen.grade(quiz.room.course, "q").notes


def test_an_edited_due_time_is_not_put_down_to_the_ta_who_marks_next(opening):
    site = opening(proof=True)
    site.start("001").press("Hand in", {"2a": "Clearly."})
    site.open.keep()
    set_due(site.room, hours(3))
    site.visit("Tess", staff=True).get("/quiz/q/review").press("Half")
    history = site.room.run("show", "q", "001").out
    assert "marker Tess" in history and "Rules edited by" in history
    assert "Rules edited by Tess" not in history
