import re
import subprocess
import sys
import threading

import pytest
from msgspec.structs import replace

from quizgen.heap import release_unused
from quizgen.model.student import Student
from quizgen.render import class_files as publishing
from quizgen.render.class_files import Handout, publish
from quizgen.render.look import Look
from quizgen.render.pdf.layout import find_layout
from tests.render.pages import page_texts, picture, text_of
from tests.render.papers import HEADING, full_paper, paper


def handout(n, name="Someone"):
    return Handout(full_paper(n, exercises=1 + n % 2), Student(f"s{n}", f"{name} {n}"), f"s{n}")


CLASS = [handout(n) for n in range(3)]


def build(folder, handouts=CLASS, look=None, **options):
    options.setdefault("stack", [h.stem for h in handouts])
    return publish(folder, look or Look(), HEADING, handouts, **options)


def files(folder, what=lambda path: path.read_bytes()):
    paths = (path for path in folder.rglob("*.*") if path.suffix in (".pdf", ".ipynb"))
    return {path.relative_to(folder).as_posix(): what(path) for path in paths}


def rewritten(folder, *arguments, **options):
    def identity(path):
        return path.stat().st_ino, path.stat().st_mtime_ns

    before = files(folder, identity)
    build(folder, *arguments, **options)
    return {name for name, now in files(folder, identity).items() if before.get(name) != now}


def test_another_process_writes_the_same_bytes_from_an_unguarded_script(tmp_path, pytestconfig):
    build(tmp_path / "a")
    script = (
        "import sys, pathlib, tests.render.test_class_files as t;t.build(pathlib.Path(sys.argv[1]))"
    )
    subprocess.run(
        [sys.executable, "-c", script, tmp_path / "b"], check=True, cwd=pytestconfig.rootpath
    )
    assert len(files(tmp_path / "a")) == 3 * 4 + 2
    assert files(tmp_path / "a") == files(tmp_path / "b")


def test_the_print_file_follows_the_stack_and_starts_each_paper_on_a_sheet(tmp_path):
    build(tmp_path, stack=["s2", "s1", "s0", "s2"], only=["pdf"])
    expected = []
    for stem in ("s2", "s1", "s0", "s2"):
        pages = page_texts((tmp_path / f"students/{stem}.pdf").read_bytes())
        expected += pages + [""] * (len(pages) % 2)
    printed = (tmp_path / "print.pdf").read_bytes()
    assert "" in expected
    assert page_texts(printed) == expected
    assert (picture(printed, 3) == picture((tmp_path / "students/s1.pdf").read_bytes())).all()
    assert not (tmp_path / "keys").exists()


def test_the_key_table_lists_every_paper_once_by_code(tmp_path, monkeypatch):
    monkeypatch.setattr(publishing, "_TABLE_KEYS", 3)
    handouts = [Handout(paper(seed=n), Student(f"s{n}", "A"), f"s{n}") for n in range(8)]
    build(tmp_path, handouts, only=["key"])
    shown = text_of((tmp_path / "keys/table.pdf").read_bytes())
    assert re.findall(r"(\w{4}-\w{4}) A \(s\d\) 1a 86421", shown) == sorted(
        h.paper.code for h in handouts
    )


def test_only_the_keys_notebook_lists_mistakes(tmp_path):
    build(tmp_path, CLASS[:1])
    assert "*Mistake* $87$: That counts" in (tmp_path / "keys/s0.ipynb").read_text("utf-8")
    assert "That counts" not in (tmp_path / "students/s0.ipynb").read_text("utf-8")


def test_a_rebuild_touches_only_what_changed(tmp_path):
    folder, look = tmp_path / "out", Look(templates=tmp_path / "templates")
    build(folder, look=look)
    assert rewritten(folder, look=look) == set()

    (folder / "keys/s0.pdf").write_bytes(b"edited")
    (folder / "students/s2.ipynb").unlink()
    assert rewritten(folder, look=look) == {"keys/s0.pdf", "students/s2.ipynb"}

    renamed = [CLASS[0], handout(1, "Renamed"), CLASS[2]]
    own = {f"{side}/s1.{suffix}" for side in ("students", "keys") for suffix in ("pdf", "ipynb")}
    assert rewritten(folder, renamed, look) == own | {"print.pdf", "keys/table.pdf"}

    look.templates.mkdir()
    (look.templates / "question.typ").write_text("Changed.")
    assert "students/s0.pdf" in rewritten(folder, renamed, look)


def test_only_our_own_stale_files_are_removed(tmp_path):
    build(tmp_path)
    (tmp_path / "students/mine.pdf").write_bytes(b"mine")
    build(tmp_path, CLASS[:2], only=["notebook"])
    assert not list(tmp_path.rglob("s2.*"))
    assert {"students/mine.pdf", "students/s1.pdf", "keys/s0.pdf"} <= files(tmp_path).keys()


def test_files_that_a_partial_build_would_leave_out_of_date_are_removed(tmp_path):
    build(tmp_path)
    build(tmp_path, [CLASS[0], handout(1, "Renamed"), CLASS[2]], only=["pdf"])
    assert {"keys/s1.pdf", "keys/table.pdf", "students/s1.ipynb"}.isdisjoint(files(tmp_path))
    assert "keys/s0.pdf" in files(tmp_path)


def test_a_layout_that_was_not_recorded_is_offered_again(tmp_path, monkeypatch):
    layouts, threads = [], set()

    monkeypatch.setattr(publishing, "_BATCH", 2)

    def record(*batch):
        threads.add(threading.current_thread())
        layouts.extend(replace(layout, fit=None) for layout in batch)

    def fail_second(*batch):
        if layouts:
            raise KeyboardInterrupt
        record(*batch)

    with pytest.raises(KeyboardInterrupt):
        build(tmp_path, on_layout=fail_second)
    build(tmp_path, on_layout=record)
    assert layouts == [
        find_layout((tmp_path / f"students/{h.stem}.pdf").read_bytes()) for h in CLASS
    ]
    assert threads == {threading.current_thread()}


def test_a_name_that_cannot_print_gets_a_note_on_every_build(tmp_path):
    handouts = [handout(0, "Nguyễn"), handout(1, "\u0378")]
    for _ in range(2):
        (note,) = build(tmp_path, handouts, only=["pdf"])
        assert "s1" in note
        assert "fonts/" in note


def test_giving_memory_back_between_stages_changes_no_file(tmp_path, monkeypatch):
    build(tmp_path / "small")
    releases = []
    monkeypatch.setattr(publishing, "_MANY", 2)
    monkeypatch.setattr(publishing, "release_unused", lambda: releases.append(release_unused()))
    build(tmp_path / "large")
    assert releases
    assert files(tmp_path / "large") == files(tmp_path / "small")
