"""The site's links and sittings, and the matches with an LMS, outlive their files."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count

import pytest
from msgspec.structs import replace

from quizgen import QuizgenError
from quizgen.course.storage import site_backups
from quizgen.course.storage.site_store import Person, SiteStore
from quizgen.exchange.lti.store import Account, LtiStore
from quizgen.model.sitting import Draft, Sitting

ANN = Person("student", "001")
DRAFTS = {"1a": Draft(text="7")}
SITTING = Sitting(quiz="q", student="001", code="C", started=1, changed=2, drafts=DRAFTS)


@pytest.mark.parametrize("left", [None, b""])
def test_a_lost_file_comes_back_with_its_links_and_sittings(tmp_path, caplog, left):
    path = tmp_path / "site.sqlite"
    with closing(SiteStore(tmp_path)) as store:
        token = store.token(ANN)
    with closing(SiteStore(tmp_path)) as store:
        store.put(SITTING)
    path.unlink() if left is None else path.write_bytes(left)
    with closing(SiteStore(tmp_path)) as store:
        assert (store.holder(token), store.unrecorded()) == (ANN, [SITTING])
    assert "site-latest.sqlite took its place" in caplog.text


def test_a_running_site_is_copied(tmp_path):
    with closing(SiteStore(tmp_path)) as store:
        store.put(SITTING)
        site_backups.keep_up(tmp_path)
        (tmp_path / "elsewhere").mkdir()
        (tmp_path / "backups").rename(tmp_path / "elsewhere/backups")
    with closing(SiteStore(tmp_path / "elsewhere")) as store:
        assert store.unrecorded() == [SITTING]


def test_a_damaged_file_does_not_spoil_its_copy(tmp_path):
    match = Account(issuer="lms", subject="7", student="001", by_hand=True)
    with closing(LtiStore(tmp_path)) as store:
        store.put(match)
    store.path.write_bytes(b"damaged" * 1000)
    site_backups.keep_up(tmp_path)
    with pytest.raises(QuizgenError, match="its backup then takes its place"):
        LtiStore(tmp_path)
    store.path.unlink()
    with closing(LtiStore(tmp_path)) as store:
        assert store.all(Account) == [match]


def test_a_power_cut_loses_no_change_that_has_returned(tmp_path, monkeypatch):
    (course := tmp_path / "course").mkdir()
    disks, numbers = [], count()

    def fsync(_):
        """What the disk is sure to hold is what the files held when this began."""
        disks.append(shutil.copytree(course, tmp_path / f"disk{next(numbers)}"))

    def after_a_cut():
        return closing(SiteStore(shutil.copytree(disks[-1], tmp_path / f"cut{next(numbers)}")))

    def save(student):
        with store.transaction():
            store.put(sitting := replace(SITTING, student=student))
        with after_a_cut() as left:
            assert left.of_student("q", student) == [sitting]

    monkeypatch.setattr(os, "fsync", fsync)
    with closing(SiteStore(course)) as store, ThreadPoolExecutor(6) as pool:
        list(pool.map(save, map(str, range(24))))
        token = store.token(ANN)
        with after_a_cut() as left:
            assert left.holder(token) == ANN


def test_the_key_that_the_lms_knows_outlives_its_folder(tmp_path):
    pytest.importorskip("pylti1p3")
    from quizgen.exchange.lti.keys import ToolKey

    known = ToolKey(tmp_path).public
    shutil.rmtree(tmp_path / "lti")
    assert ToolKey(tmp_path).public == known
    (key := tmp_path / "lti/private-key.pem").write_text("damaged")
    with pytest.raises(QuizgenError, match="its backup then takes its place"):
        ToolKey(tmp_path)
    key.unlink()
    assert ToolKey(tmp_path).public == known
