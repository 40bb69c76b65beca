import re

import pytest
import typer

from quizgen.cli import app
from tests.courses import run

COMMANDS = [*typer.main.get_command(app).commands, "review export", "review merge"]


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_is_whole_and_names_no_python_type(command, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    result = run(tmp_path, *command.split(), "--help")
    assert result.status == 0
    assert not re.findall(r"[a-z,]\.\.\.$|\[\[|<(?:str|int|float|path|function)", result.out, re.M)


def test_every_command_is_listed_once_under_a_job(tmp_path):
    shown = run(tmp_path, "--help").out.partition("\nStart:\n")[2]
    assert sorted(re.findall(r"^  (\w+)", shown, re.M)) == sorted(COMMANDS[:-2])
