"""Serve the desk until it is stopped."""

import logging
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Thread

from werkzeug.serving import make_server

from quizgen.model.errors import QuizgenError
from quizgen.web.desk.app import create_app
from quizgen.web.desk.guard import Guard
from quizgen.web.desk.open_course import OpenCourse
from quizgen.web.serving import LOOPBACK


@contextmanager
def serving(root: Path, port: int = 0) -> Iterator[str]:
    """Yield the desk's address. On leaving, `grades/` is brought up to date."""
    # The log of requests would show the token.
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with closing(OpenCourse(root)) as opened:
        opened.course.records  # noqa: B018 (outside a course, this says so)
        with _listening(port) as listener:
            guard = Guard(listener.getsockname()[1])
            app = create_app(opened, guard)
            server = make_server(LOOPBACK, guard.port, app, threaded=True, fd=listener.fileno())
        Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            opened.open()
            yield guard.address
        finally:
            server.shutdown()


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise QuizgenError(
            f"Port {port} is taken or not allowed. Give another --port, or leave it out."
        ) from error
