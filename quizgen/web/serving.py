"""What the desk and the site share: shipped styles and scripts, safe headers, and stopping."""

import hmac
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from flask import Response, abort, send_from_directory

from quizgen.shipped import TEMPLATES

LOOPBACK = "127.0.0.1"
COMMON_POLICY = "default-src 'none'; font-src data:; base-uri 'none'; frame-ancestors 'none'; "
# MathML aligns its tables with style attributes.
_POLICY = COMMON_POLICY + (
    "script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; img-src 'self' data:; "
    "connect-src 'self'; form-action 'self'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def with_safe_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def same_secret(given: str | None, secret: str) -> bool:
    return hmac.compare_digest((given or "").encode(errors="replace"), secret.encode())


def asset(name: str) -> Response:
    """A shipped style, script or icon."""
    if not name.endswith((".css", ".js", ".svg")):
        abort(404)
    # Some Windows registries call scripts plain text, which a browser then refuses to run.
    kind = "text/javascript" if name.endswith(".js") else None
    response = send_from_directory(TEMPLATES, name, mimetype=kind)
    response.headers["Cache-Control"] = "private, max-age=60"
    return response


@contextmanager
def until_stopped() -> Iterator[None]:
    """Let Ctrl+C, `kill` or the closing of the terminal end the block in good order."""
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        # Under `nohup`, closing the terminal must change nothing.
        number = getattr(signal, name, None)
        if number and (name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN):
            signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield
