import subprocess
from datetime import datetime
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.web.site.lti.edx import CLAIM
from tests.web.site.visits import Visitor, hours, set_due


@pytest.fixture
def site(edx, opening):
    opened = opening(room=edx.room)
    opened.lms = opened.app.config["LMS"]
    yield opened
    opened.lms.close()


def begin(site, edx, *who, **options):
    """A browser, and the form that the LMS has given it."""
    client = site.app.test_client()
    onward = client.get(edx.link(*who, **options).removeprefix(edx.tool)).location
    return client, edx.answer(dict(parse_qsl(urlsplit(client.get(onward).location).query)))


def finish(client, form):
    visitor = Visitor(client, "/lti/keys")
    visitor.posted = "/lti/launch", form
    return visitor.post_again()


def launch(site, edx, *who, **options):
    return finish(*begin(site, edx, *who, **options))


def sit(site, edx, subject, student, **options):
    visitor = launch(site, edx, subject, student, **options).press("Start")
    visitor.press("Hand in", {"1a": edx.room.keys(student)["1a"]})
    site.open.keep()


def release(site, edx):
    set_due(edx.room, hours(-1))
    site.lms.keep()


def sent(edx):
    return [(each["userId"], each.get("scoreGiven")) for each in edx.scores]


@pytest.mark.parametrize(
    "options",
    [
        {"signer": "forger"},
        {"course": "another teacher's"},
        {"claims": {"aud": "two"}},
        {"claims": {"iss": "https://lms.example"}},
        {"claims": {CLAIM + "deployment_id": "2"}},
    ],
)
def test_a_forged_launch_signs_nobody_in(site, edx, options):
    visitor = launch(site, edx, "a", "001", **options)
    assert (visitor.status, visitor.get("/").status) == (400, 403)


def test_a_launch_works_once_in_time_and_in_its_own_browser(site, edx):
    client, form = begin(site, edx, "a", "001")
    assert "another browser" in finish(site.app.test_client(), form).text
    other, own = begin(site, edx, "b", "002")
    assert "another sign-in" in finish(other, own | {"id_token": form["id_token"]}).text
    (cookie,) = client._cookies.values()
    assert "Start" in finish(client, form).text
    client.set_cookie(cookie.key, cookie.value)
    assert "used already" in finish(client, form).text
    signer = edx.consumer().key_handler
    stale = signer.encode_and_sign(signer.validate_and_decode(own["id_token"]), -60)
    assert "expired" in finish(other, own | {"id_token": stale}).text
    site.wait(11)
    assert "expired" in finish(other, own).text


def test_an_account_is_one_student_whatever_it_later_says(site, edx):
    assert "45" in launch(site, edx, "c", "003").text  # Their extra time.
    assert "45" in launch(site, edx, "c", "001").text
    assert launch(site, edx, "rival", "003").status == 403


def test_nobody_is_guessed(site, edx):
    assert launch(site, edx, "test", name="Test Student").status == 403
    assert launch(site, edx, "a", name="Ann Example").status == 403
    assert "Test Student" in edx.room.run("lti", "status").out
    assert edx.room.run("lti", "match", "Test Student", "--nobody").status == 0
    assert edx.room.run("lti", "match", "Ann Example", "001").status == 0
    assert "Start" in launch(site, edx, "a").text
    assert "wait for" not in edx.room.run("lti", "status").out


def test_staff_pick_a_quiz_and_only_the_lms_may_frame_it(site, edx):
    assert launch(site, edx, "a", pick=True).status == 400
    picker = launch(site, edx, "t", role="staff", pick=True)
    lms = edx.consumer()
    lms.enable_deep_linking("", "")
    (item,) = lms.check_and_decode_deep_linking_token(picker.value("JWT"))
    assert (item["custom"], item["lineItem"]["scoreMaximum"]) == ({"quiz": "q"}, 4)
    student, staff = site.visit("001").client, site.visit("Tess", staff=True).client
    assert student.get("/").content_security_policy.frame_ancestors == edx.url
    assert staff.get("/staff").content_security_policy.frame_ancestors == "'none'"


def test_only_final_earned_scores_go_and_corrections_follow(site, edx):
    sit(site, edx, "a", "001")
    sit(site, edx, "b", "002", client="two")
    launch(site, edx, "c", "003")
    site.lms.keep()
    assert sent(edx) == []
    site.wait(600)
    site.lms.keep()
    site.lms.keep()
    assert sent(edx) == [("a", 1), ("b", 1)]
    (sitting,) = site.open.store.of_student("q", "001")
    answered = datetime.fromisoformat(edx.scores[0]["submission"]["submittedAt"])
    assert answered.timestamp() == pytest.approx(sitting.changed, abs=0.01)
    assert edx.room.run("mark", "q", "001", "1b", "2").status == 0
    assert edx.room.run("excuse", "q", "002").status == 0
    site.lms.keep()
    assert sent(edx)[2:] == [("a", 3), ("b", None)]


def test_a_score_in_review_waits(site, edx):
    sit(site, edx, "a", "001")
    site.wait(600)
    site.visit("001").get("/work/q/marks").press("", within="main", reason="Please look again.")
    site.lms.keep()
    assert edx.room.sheet("001").status == "review"
    assert sent(edx) == []


def test_a_failed_score_is_sent_after_a_restart(site, edx, opening):
    sit(site, edx, "a", "001")
    edx.down = True
    release(site, edx)
    assert "failed, will be tried again" in edx.room.run("lti", "status").out
    edx.down, again = False, opening(room=edx.room)
    again.wait(1)
    again.app.config["LMS"].keep()
    again.app.config["LMS"].close()
    assert sent(edx) == [("a", 1)]


def test_no_call_goes_to_an_unregistered_address(site, edx):
    # The same test server, by a name that is not registered.
    column = {"lineitem": edx.url.replace("localhost", "127.0.0.1") + "/one/item"}
    sit(site, edx, "a", "001", claims={CLAIM.replace("lti/", "lti-ags/") + "endpoint": column})
    release(site, edx)
    assert sent(edx) == []
    assert "not an address of this LMS" in edx.room.run("lti", "status").out


def test_the_roster_comes_from_the_lms(site, edx):
    launch(site, edx, "t", role="staff")
    assert "has not yet said" in edx.room.run("lti", "roster").err
    launch(site, edx, "t", role="staff", client="two")
    people = ("a", "001", "Learner"), ("d", "004", "Learner"), ("t", "900", "Instructor")
    edx.members = [
        {"user_id": who, "name": who, "lis_person_sourcedid": number, "roles": [role]}
        for who, number, role in people
    ]
    assert "New: d (004)" in edx.room.run("lti", "roster").out
    lines = (edx.room.root / "lti/roster.csv").read_text(encoding="utf-8").splitlines()
    assert [line.split(",")[0] for line in lines[1:]] == ["001", "004"]


def test_setup_prints_the_public_key_and_git_ignores_the_private_one(edx):
    assert edx.tool_key in edx.room.run("lti", "setup").out
    for command in (["init", "-q"], ["check-ignore", "-q", "lti/private-key.pem"]):
        subprocess.run(["git", *command], cwd=edx.room.root, check=True)


def test_with_no_cookie_at_all_a_new_window_is_offered(site, edx):
    link = edx.link("a", "001").removeprefix(edx.tool)
    framed = Visitor(site.app.test_client(use_cookies=False), link)
    window = site.app.test_client()
    onward = window.get(framed.page.select_one("a[target=_blank]")["href"]).location
    form = edx.answer(dict(parse_qsl(urlsplit(window.get(onward).location).query)))
    assert "Start" in finish(window, form).text
