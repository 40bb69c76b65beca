"""Signing in to a mail server, with a password or with an OAuth token."""

import shlex
import smtplib
import subprocess
from pathlib import Path

from quizgen.course.settings import MailSettings
from quizgen.model.errors import QuizgenError

_PATIENCE_SECONDS = 300


def sign_in(server: smtplib.SMTP, settings: MailSettings, root: Path, password: str) -> None:
    if settings.token_command:
        # Asked for at each sign-in, since a token lasts about an hour.
        proof = f"user={settings.user}\1auth=Bearer {_token(settings.token_command, root)}\1\1"
        # A server that refuses the token sends its reason as a challenge, and wants an empty line.
        server.auth("XOAUTH2", lambda challenge=None: "" if challenge else proof)
    elif settings.user:
        server.login(settings.user, password)


def _token(command: str | list[str], root: Path) -> str:
    """What the command prints. It keeps the terminal, in case it has to ask the user something."""
    try:
        words = shlex.split(command) if isinstance(command, str) else command
        done = subprocess.run(
            words, cwd=root, stdout=subprocess.PIPE, timeout=_PATIENCE_SECONDS, check=True
        )
    except (OSError, ValueError, IndexError, subprocess.SubprocessError) as error:
        raise QuizgenError(f"`token_command` in [mail] failed: {error}") from None
    printed = done.stdout.decode(errors="replace").split()
    if len(printed) != 1:
        raise QuizgenError(
            "`token_command` in [mail] must print the access token and nothing else."
        )
    return printed[0]
