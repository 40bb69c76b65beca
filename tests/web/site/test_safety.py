"""Who may open what, that nothing tells of a key, and limits."""

import io
import re

import pytest
from flask import url_for

import quizgen
from quizgen.model.errors import QuizgenError
from quizgen.web.site.app import PUBLIC
from quizgen.web.site.server import serving
from tests.courses import rows
from tests.web.site.visits import Visitor

STUDENT, TA, INSTRUCTOR = "student", "ta", "instructor"
STAFF = {TA, INSTRUCTOR}
OPEN_TO = {
    "access": {STUDENT, *STAFF},
    **{name: {STUDENT} for name in ("home", "work", "marks", "practice")},
    **dict.fromkeys(("staff", "changes", "review", "grid", "overview"), STAFF),
    "sittings": {INSTRUCTOR},
}
VALUES = {"name": "q", "file": "a.jpg", "label": "1a", "exercise": "own/sums", "number": 1}


def routes(site):
    for rule in site.app.url_map.iter_rules():
        if rule.endpoint not in PUBLIC:
            with site.app.test_request_context():
                address = url_for(rule.endpoint, **{n: VALUES[n] for n in rule.arguments})
            for method in rule.methods - {"HEAD", "OPTIONS"}:
                yield rule.endpoint, method, address


def visitor(site, role):
    name = {STUDENT: "001", TA: "Tess", INSTRUCTOR: "Instructor"}[role]
    return site.visit(name, staff=role != STUDENT)


@pytest.mark.parametrize("role", [STUDENT, TA, INSTRUCTOR])
def test_every_route_admits_just_its_roles(quiz, role):
    person = visitor(quiz, role)
    for endpoint, method, address in sorted(routes(quiz), reverse=True):
        status = person.client.open(address, method=method, data={"csrf": person.csrf}).status_code
        refused = status == 403 or (endpoint, status) == ("home.page", 302)
        assert status < 500 and refused == (role not in OPEN_TO[endpoint.split(".")[0]]), endpoint


def test_no_route_is_open_without_a_link_or_changes_anything_without_the_pages_token(quiz):
    people = [visitor(quiz, role) for role in (STUDENT, TA, INSTRUCTOR)]
    token = quiz.visit("002").csrf
    for endpoint, method, address in routes(quiz):
        clients = [quiz.app.test_client(), *(p.client for p in people if method == "POST")]
        for client in clients:
            response = client.open(address, method=method, data={"csrf": token})
            assert response.status_code == 403, endpoint
    assert quiz.app.test_client().get("/assets/site/paper.html").status_code == 404


def test_a_student_cannot_name_another(quiz):
    bob = quiz.start("002")
    bob.save("1a", "31415")
    ann = quiz.start("001").get(f"/work/q?as=002&code={bob.value('code')}")
    assert "31415" not in ann.html and "Bob" not in ann.html
    assert visitor(quiz, TA).get("/work/q?as=002").status == 403


def test_a_view_as_a_student_records_nothing(homework):
    homework.start("001").save("1a", "31415")
    before = homework.open.store.of_quiz("q")
    teacher = visitor(homework, INSTRUCTOR).get("/staff/view?as=001")
    teacher.get(teacher.page.find("a", string="Quiz")["href"])
    assert teacher.value("answer-1a") == "31415"
    assert "Correct" in teacher.press("Hand in", homework.room.keys("001")).text
    teacher.get("/staff/view?as=002").get("/work/q?as=002").press("Start").save("1a", "1")
    homework.open.keep()
    assert homework.open.store.of_quiz("q") == before
    assert homework.room.sheet("001").status == "missing"


def test_pages_and_previews_stay_the_same_when_the_key_changes(quiz):
    room, ann = quiz.room, quiz.start("001")
    key = room.keys("001")["1a"]
    texts = [key, f"{key}.4", f"2*{key}", "1/2 3", "1,000", "[1, 2]", "(", "x", "1/2pi", ""]

    def replies():
        page = re.sub(r'data-seconds=".*?"', "", ann.get("/work/q").html)
        return page, [ann.save("1a", text).json["reading"] for text in texts]

    before = replies()
    assert not re.search(f"{key}|Add them|difference", before[0]) and key in before[1][0]
    room.edit("problem_bank/own/sums.py", "Number(self.a + self.b,", "Number(self.a * self.b,")
    room.edit("problem_bank/own/sums.py", 'key="first"', 'key="second"')
    assert room.run("amend", "q", "--yes").status == 0 and room.keys("001")["1a"] != key
    assert replies() == before


def test_a_quiz_gives_no_verdict_when_asked_for_one(quiz):
    ann = quiz.start("001").press("Save", quiz.room.keys("001"), check="1a")
    assert "Correct" not in ann.text


def test_a_students_text_stays_text(opening):
    ann = opening("tries = 2", proof=True).start("001")
    text = '"></textarea><script>1</script> $\\href{x}{<b>}$'
    ann.press("Save", {"1a": text, "2a": text})
    assert ann.value("answer-1a") == ann.value("answer-2a") == text
    assert not ann.page.select("main script, .reading a, .reading b")


def test_sizes_and_rates_are_limited_for_each_person(opening, monkeypatch):
    site = opening(proof=True)
    ann, bob = site.start("001"), site.start("002")
    assert "up to 4,000 characters" in ann.save("1a", "1" * 4001).text
    large = {"photo-2a": (io.BytesIO(bytes(26 * 2**20)), "a.jpg")}
    assert "25 MB" in ann.tab().press("Save", **large).text
    monkeypatch.setattr("quizgen.web.site.limits._EACH_SECOND", 0)
    refusal = next(r for r in (ann.save("1a", "1") for _ in range(400)) if r.status_code != 200)
    assert refusal.status_code == 429 and "Wait a few seconds" in refusal.text
    assert bob.save("1a", "1").status_code == 200


def test_links_stay_until_renewed_and_stop_when_their_holder_leaves(quiz):
    room, ann, bob, tess = quiz.room, quiz.visit("001"), quiz.visit("002"), visitor(quiz, TA)
    assert room.run("links", "--out", "links.csv").status == 0
    first = rows(room.root / "links.csv")[0]
    link = f"http://127.0.0.1:8000{ann.link}"
    assert first == {"student_id": "001", "name": "Ann Example", "link": link}
    assert room.run("links", "Ann Example", "--renew").status == 0
    room.edit("roster.csv", "002,Bob Sample,A\n", "")
    room.edit("course.toml", '["Tess"]', "[]")
    for gone in (ann, bob, tess):
        assert gone.get("/").status == gone.get(gone.link).status == 403
    assert quiz.visit("001").status == 200


def test_a_dropped_cookie_is_explained(quiz):
    link = quiz.visit("001").link
    assert "window of its own" in Visitor(quiz.app.test_client(use_cookies=False), link).text


def test_a_public_address_needs_https(quiz):
    room = quiz.room
    with pytest.raises(QuizgenError, match="needs https"), serving(room.root, 0, "0.0.0.0"):
        pass
    room.edit("course.toml", "[site]", '[site]\nurl = "http://quiz.example.edu"')
    for command in ("serve", "links"):
        assert "is not https" in room.run(command).err
    room.edit("course.toml", "http:", "https:")
    with quizgen.Course(room.root) as course:
        (link,) = quizgen.links(course, names=["001"])
    response = quiz.app.test_client().get(link.address.removeprefix("https://quiz.example.edu"))
    assert "Secure; HttpOnly" in response.headers["Set-Cookie"]


def test_a_misspelt_name_under_extra_time_stops_the_start(quiz):
    quiz.room.edit("course.toml", '"003"', '"Cyy"')
    assert "extra_time" in quiz.room.run("serve", "--port", "0").err
