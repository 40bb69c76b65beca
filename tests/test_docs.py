"""The manual's examples run in order in a new course, and its links and reference are whole."""

import doctest
import re
import shlex
from contextlib import chdir
from pathlib import Path

import pytest
import typer

import quizgen
from quizgen.cli import app
from quizgen.course.online import Online, SiteSettings
from quizgen.course.platforms import Platform
from quizgen.course.quizzes.quiz import QuizFile, QuizProblem
from quizgen.course.settings import MailSettings, Settings
from quizgen.model.quiz_question import InlinePart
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


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    for file, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), (file, anchor)


def commands(group, path=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*path, name))
        else:
            yield " ".join((*path, name)), command


def test_the_reference_lists_every_command_with_its_options():
    rows = [row for row in prose(ROOT / "docs/reference.md").splitlines() if row.startswith("| `")]
    for name, command in commands(typer.main.get_command(app)):
        row = next((row for row in rows if re.search(f"`{name}[ `]", row.split(" | ")[0])), None)
        assert row, name
        listed = set(re.findall(r"--[\w-]+", row.replace("†", "--reason --marker")))
        offered = {flag for option in command.params for flag in option.opts if flag[:2] == "--"}
        assert listed == offered, name


@pytest.mark.parametrize(
    "settings", [Settings, MailSettings, SiteSettings, Platform, QuizFile, Online, QuizProblem]
)
def test_the_reference_lists_every_setting(settings):
    names = set(settings.__struct_encode_fields__)
    if settings is QuizProblem:  # A question written in place has a table of its own.
        names -= set(InlinePart.__struct_encode_fields__)
    listed = re.findall(r"`\[*(?:\w+\.)?(\w+)\]*`", prose(ROOT / "docs/reference.md"))
    assert names - set(listed) == set()
