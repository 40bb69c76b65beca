"""Scores go to the LMS from the desk, with the site closed."""

import quizgen
from tests.web.desk.visits import COMMAND, Visitor, found, words_of
from tests.web.site.lti.test_lti import launch, sent, sit, site  # noqa: F401 (a fixture)
from tests.web.site.visits import hours, set_due


def test_an_account_is_matched_and_the_scores_are_sent_once(site, edx):  # noqa: F811
    sit(site, edx, "a", "001")
    launch(site, edx, "b", "unknown")
    quizgen.grade(edx.room.course, "q", edx.room.table("002", edx.room.keys("002")))
    set_due(edx.room, hours(-1))
    desk = Visitor(edx.room)
    (address,) = found(r'href="([^"]*)">Send the scores', desk.get("/quiz/q/give-back"))
    shown = desk.get(address)
    assert "Send 1 score now" in shown.text
    assert not COMMAND.search(words_of(shown))
    (account,) = found(r'value="(\w+)">[^<]*\(waiting\)', shown)
    wrong = desk.post(f"{address}/match", account=account, student="003")
    (way_back,) = found(r'href="([^"]*)">Undo…', wrong)
    assert found(r'value="(\w+)" selected', desk.get(way_back)) == [account]
    assert "is now Bob Sample" in desk.post(f"{address}/match", account=account, student="002").text
    for _ in range(2):
        assert "Sent 2 scores" in desk.post(address, once="page").text
    assert sorted(sent(edx)) == [("a", 1), ("b", 4)]
    assert "No score is waiting" in desk.get(address).text
    assert "Sent 2 scores" in desk.get("/quiz/q/changes").text
    desk.opened.close()
