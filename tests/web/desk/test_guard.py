import re

from tests.web.desk.visits import scores, seen_parts


def addresses(app, method):
    rules = [rule for rule in app.url_map.iter_rules() if method in rule.methods]
    return [re.sub(r"<.*?>", "q", rule.rule) for rule in rules]


def test_every_address_needs_the_token(desk):
    stranger = desk.app.test_client()
    everywhere = [*addresses(desk.app, "GET"), "/nowhere"]
    assert len(everywhere) > 12
    for address in everywhere:
        for query in ("", "?token=", "?token=wrong", "?token=é"):
            response = stranger.get(address + query)
            assert (response.status_code, response.headers.get("Set-Cookie")) == (403, None)


def test_the_token_becomes_a_cookie_and_stands_in_no_page(desk):
    response = desk.app.test_client().get(f"/?token={desk.guard.token}")
    assert "HttpOnly" in response.headers["Set-Cookie"]
    assert "SameSite=Strict" in response.headers["Set-Cookie"]
    assert desk.guard.token not in response.text
    assert response.headers["Referrer-Policy"] == "same-origin"
    assert "script-src 'self';" in response.headers["Content-Security-Policy"]


def test_another_host_name_is_refused_even_with_the_token(desk):
    for host, status in {"localhost": 200, "desk.example": 403, "localhost.example": 403}.items():
        assert desk.get(f"/?token={desk.guard.token}", headers={"Host": host}).status_code == status


def test_every_change_needs_the_forms_token(desk):
    for address in addresses(desk.app, "POST"):
        assert desk.client.post(address).status_code == 403
        assert desk.client.post(address, data={"csrf": desk.guard.token}).status_code == 403


def test_a_change_from_another_site_is_refused(desk, room):
    form = {"csrf": desk.guard.form_token, "seen": seen_parts(desk.review()), "action": "full"}
    form["once"] = "page"
    for headers in (
        {"Origin": "http://desk.example"},
        {"Origin": "http://localhost:81"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert desk.client.post("/quiz/q/review", data=form, headers=headers).status_code == 403
    assert scores(room, "1a") == [None, 1, 1]
    desk.client.post("/quiz/q/review", data=form, headers={"Origin": "http://localhost"})
    assert scores(room, "1a") == [1, 1, 1]


def test_no_address_leads_out_of_its_folder(desk, room):
    room.write("private.png", "private")
    room.write("scans/page.png", "page")
    room.write("scans/page.html", "<script></script>")
    room.write("build/gradebooks/old.csv", "old")
    assert desk.get("/scans/page.png", buffered=True).text == "page"
    for address in (
        "/scans/../private.png",
        "/scans/%2e%2e%2fprivate.png",
        "/scans/page.html",
        "/assets/desk/page.html",
        "/assets/../templates/base.css",
        "/gradebook/..%2f..%2froster.csv",
        "/quiz/..%2fquizzes%2fq",
        "/quiz/course.toml",
    ):
        assert desk.get(address).status_code == 404, address


def test_a_students_text_stays_text(desk, room):
    for response in (
        desk.review(part=room.proof, student="003"),
        desk.get("/quiz/q/grid/key?student=003&paper="),
        desk.get("/quiz/q/feedback?student=003"),
    ):
        assert "&lt;img src=x" in response.text
        assert "<img src=x" not in response.text
        assert "<script>alert" not in response.text
    proof = desk.review(part=room.proof, student="003").text
    for power, letter in enumerate("xabcd", 2):
        assert f"<msup><mi>{letter}</mi><mn>{power}</mn>" in proof
