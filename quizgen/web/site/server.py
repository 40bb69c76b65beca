"""Serve the site with waitress until it is stopped."""

import gc
import logging
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from threading import Thread
from typing import Any

from waitress import create_server, wasyncore
from waitress.channel import HTTPChannel
from waitress.task import WSGITask

from quizgen.course.online import is_loopback
from quizgen.grading.online.photos import MOST_BYTES
from quizgen.model.errors import QuizgenError
from quizgen.web.cores import keep_to_one_core
from quizgen.web.serving import LOOPBACK
from quizgen.web.site.app import create_app
from quizgen.web.site.limits import THREADS
from quizgen.web.site.open_site import OpenSite


class _LastTask(WSGITask):  # type: ignore[misc]
    """Waitress visits every open connection for each request, so none is left open when idle."""

    def start(self) -> None:
        super().start()
        self.request.headers["CONNECTION"] = "close"


class _Channel(HTTPChannel):  # type: ignore[misc]
    task_class = _LastTask


@contextmanager
def serving(
    root: Path, port: int | None = None, host: str = LOOPBACK
) -> Iterator[tuple[OpenSite, int]]:
    """Yield the site, and the port that it listens on."""
    with closing(OpenSite(root)) as site, ExitStack() as stack:
        if not (is_loopback(host) or site.settings.secure):
            raise QuizgenError(
                f"{host} can be reached from other computers, so the site needs https. Put a "
                "reverse proxy in front of it, and give that address as `url` in [site]."
            )
        site.check_settings()
        app = create_app(site)
        stack.enter_context(closing(app.config["LMS"])).open()
        listener = _listening(host, site.settings.port if port is None else port)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        server = create_server(
            app,
            sockets=[listener],
            threads=THREADS,
            url_prefix=site.settings.folder,
            ident="quizgen",
            # Windows can watch 512 sockets. Further connections wait in the backlog.
            connection_limit=480,
            backlog=2048,
            channel_timeout=20,
            cleanup_interval=5,
            asyncore_use_poll=True,
            # The application's own refusal says more, so it gets to see most that are too large.
            max_request_body_size=2 * MOST_BYTES,
            max_request_header_size=32_768,
        )
        server.channel_class = _Channel
        _accept_no_faster_than_served(server)
        site.open()
        listening = Thread(target=server.run, daemon=True)
        listening.start()
        try:
            yield site, listener.getsockname()[1]
        finally:
            server.task_dispatcher.shutdown(cancel_pending=False)
            server.trigger.pull_trigger(lambda: wasyncore.close_all(server._map))
            listening.join(5)


def _accept_no_faster_than_served(server: Any) -> None:
    """In a rush, new connections wait in the system's backlog, where they cost nothing.

    Each open one slows every request, so taking them all in would make the rush feed itself.
    """
    has_room, tasks = server.readable, server.task_dispatcher
    server.readable = lambda: has_room() and not tasks.queue


def favour_short_requests() -> None:
    """For a process that does nothing but serve."""
    gc.freeze()
    sys.setswitchinterval(0.002)
    keep_to_one_core()


def _listening(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise QuizgenError(
            f"Port {port} of {host} is taken or not allowed. Give another with --port."
        ) from error
