"""Lost, damaged and outdated records are restored from a page."""

import shutil
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest

import quizgen
from quizgen.web.desk.server import serving
from tests.courses import QUIZ
from tests.web.desk.visits import COMMAND, found, mark_of, words_of


def press_restore(desk, shown):
    action = found(r'action="(/backups/copy.*?)"', shown)[0]
    return desk.post(action, stamp=found(r'name="stamp" value="(.*?)"', shown))


def mark_after_a_copy(room):
    """Returns a copy of the records that lacks Bob's last mark."""
    old = shutil.copy(room.root / "records.sqlite", room.root.parent / "old.sqlite")
    quizgen.mark(room.course, "q", "002", "1a", 0.25)
    room.course.close()
    return old


TROUBLES = {
    "missing": lambda records, old: records.unlink(),
    "empty": lambda records, old: records.write_bytes(b""),
    "damaged": lambda records, old: records.write_bytes(b"x" * 9000),
    "outdated": lambda records, old: shutil.copy(old, records),
}


@pytest.mark.parametrize("trouble", TROUBLES)
def test_every_page_leads_to_the_newest_backup_and_its_button_restores_it(room, visit, trouble):
    TROUBLES[trouble](room.root / "records.sqlite", mark_after_a_copy(room))
    desk = visit(room)
    shown = desk.get("/quiz/q/grid", follow_redirects=True)
    assert "It has everything that was last recorded here" in shown.text
    assert not COMMAND.search(words_of(shown))
    assert "Restored the records" in press_restore(desk, shown).text
    assert mark_of(room, "002", "1a").score == 0.25


def test_damage_that_is_found_later_leads_there_too(room, visit):
    mark_after_a_copy(room)
    records = room.root / "records.sqlite"
    desk = visit(room)
    content = records.read_bytes()
    # A new count of changes makes SQLite read the pages again.
    records.write_bytes(content[:24] + b"\7" * 4 + content[28:4096] + b"x" * (len(content) - 4096))
    shown = desk.get("/quiz/q/grid", follow_redirects=True)
    assert "Restored the records" in press_restore(desk, shown).text
    assert desk.get("/quiz/q/grid").status_code == 200


def test_an_older_copy_shows_what_it_lacks_and_restoring_it_can_be_undone(room, visit):
    old, desk = mark_after_a_copy(room), visit(room)
    room.write("quizzes/r.toml", QUIZ)
    quizgen.build(room.course, "r", only=["notebook"])
    room.course.close()
    assert "not a sound copy" in desk.upload("/backups", ("records.sqlite", "x")).text
    shown = desk.upload("/backups", ("records.sqlite", old.read_bytes()))
    assert "It lacks changes" in shown.text
    assert "nor the marks of r." in shown.text
    assert "002: 1a 0.25 → 1" in shown.text
    (way_back,) = found(r'href="([^"]*)">Undo…', press_restore(desk, shown))
    assert mark_of(room, "002", "1a").score == 1
    room.course.close()
    press_restore(desk, desk.get(way_back))
    assert mark_of(room, "002", "1a").score == 0.25
    assert desk.get("/backups/copy?copy=../old.sqlite").status_code == 404


def test_the_desk_opens_on_damaged_records(room):
    room.course.close()
    (room.root / "records.sqlite").write_bytes(b"x" * 9000)
    browser = build_opener(HTTPCookieProcessor(), ProxyHandler({}))
    with serving(room.root) as address, browser.open(address) as shown:
        assert b"Restore this copy" in shown.read()
