"""Serve the desk until it is stopped."""

import logging
import socket
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Thread

from werkzeug.serving import make_server

from quizgen.model.errors import QuizgenError
from quizgen.web.desk.app import create_app
from quizgen.web.desk.guard import Guard
from quizgen.web.desk.jobs import Work
from quizgen.web.desk.open_course import OpenCourse
from quizgen.web.serving import LOOPBACK


@contextmanager
def serving(root: Path, port: int = 0, run_site: Work | None = None) -> Iterator[str]:
    """Yield the desk's address. On leaving, `grades/` is brought up to date.

    The site is built on the desk's pages, so the caller says how to run it.
    """
    # The log of requests would show the token.
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with closing(OpenCourse(root)) as opened:
        opened.records_trouble()  # Whatever restoring cannot mend stops the desk here.
        with _listening(port) if port else _usual_port(root) as listener:
            guard = Guard(listener.getsockname()[1])
            app = create_app(opened, guard)
            app.config["RUN_SITE"] = run_site
            server = make_server(LOOPBACK, guard.port, app, threaded=True, fd=listener.fileno())
        Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            opened.open()
            yield guard.address
        finally:
            server.shutdown()


def _usual_port(root: Path) -> socket.socket:
    """A browser keeps unsaved typing by port, so a course has the same one whenever it is free."""
    try:
        return _listening(20_000 + zlib.crc32(bytes(root.resolve())) % 10_000)
    except QuizgenError:
        return _listening(0)


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise QuizgenError(
            f"Port {port} is taken or not allowed. Give another --port, or leave it out."
        ) from error
