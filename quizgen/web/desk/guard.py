"""Who may use the desk: this computer's browser, once it has opened the printed address."""

import hmac
import secrets
from dataclasses import dataclass, field

from flask import Response, abort, request

LOOPBACK = "127.0.0.1"
_COMMON = "default-src 'none'; font-src data:; base-uri 'none'; frame-ancestors 'none'; "
# MathML aligns its tables with style attributes.
_POLICY = _COMMON + (
    "script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; "
    "img-src 'self' data:; connect-src 'self'; form-action 'self'"
)
DOCUMENT_POLICY = _COMMON + "style-src 'unsafe-inline'; img-src data:; form-action 'none'"
"""For self-contained pages such as the class report, which have no script."""
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Guard:
    port: int
    token: str = field(default_factory=secrets.token_urlsafe)
    form_token: str = field(default_factory=secrets.token_urlsafe)
    """Every change carries it. Unlike the cookie, the browser never adds it by itself."""

    @property
    def address(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/?token={self.token}"

    @property
    def _cookie(self) -> str:
        # Cookies ignore ports, and two courses may have desks open.
        return f"quizgen-{self.port}"

    def admit(self) -> None:
        hosts = [f"{name}:{self.port}".removesuffix(":80") for name in (LOOPBACK, "localhost")]
        host = request.headers.get("Host", "").lower()
        if host not in hosts:
            abort(403, "The desk answers only at the address that `quizgen desk` printed.")
        if not _same(request.args.get("token", request.cookies.get(self._cookie)), self.token):
            abort(403, "Open the whole address that `quizgen desk` printed. It changes each time.")
        if request.method in ("GET", "HEAD"):
            return
        if (
            request.headers.get("Origin", f"http://{host}") != f"http://{host}"
            or request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin"
            or not _same(request.form.get("csrf"), self.form_token)
        ):
            abort(403, "Nothing was changed: that did not come from this desk's page. Reload it.")

    def seal(self, response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        if response.status_code != 403 and _same(request.args.get("token"), self.token):
            response.set_cookie(self._cookie, self.token, httponly=True, samesite="Strict")
        return response


def _same(given: str | None, secret: str) -> bool:
    return hmac.compare_digest((given or "").encode(errors="replace"), secret.encode())
