"""The manual's examples, run in order in a new course."""

import doctest
import re
import shlex
from contextlib import chdir
from pathlib import Path

import pytest

import quizgen
from tests.courses import run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^(```+)(\w+)(?: file=(\S+))?\n(.*?)^\1$", re.MULTILINE | re.DOTALL)


def examples(page):
    blocks = [found[1:] for found in BLOCK.findall(page.read_text(encoding="utf-8"))]
    return [block for block in blocks if block[1] or block[0] in ("console", "pycon")]


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda p: p.name)
def test_examples_run(page, tmp_path):
    quizgen.init(tmp_path).close()
    names = {}
    for language, file, body in examples(page):
        if file:
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / file).write_text(body, encoding="utf-8")
        elif language == "console":
            for line, shown in re.findall(r"^\$ quizgen (.*)\n((?:[^$].*\n)*)", body, re.MULTILINE):
                result = run(tmp_path, *shlex.split(line, comments=True))
                assert result.status == 0, (line, result)
                flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
                assert doctest.OutputChecker().check_output(
                    shown.strip() or "...", result.out, flags
                )
        else:
            test = doctest.DocTestParser().get_doctest(body, names, page.name, str(page), 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            with chdir(tmp_path):
                assert not runner.run(test, clear_globs=False).failed
            names = test.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = BLOCK.sub("", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:)([\w./-]+\.\w+)(?:#[\w-]*)?\)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []
