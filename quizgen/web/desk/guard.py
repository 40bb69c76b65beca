"""Who may use the desk: this computer's browser, once it has opened the printed address."""

import secrets
from dataclasses import dataclass, field

from flask import Response, abort, g, request

from quizgen.web.serving import COMMON_POLICY, LOOPBACK, same_secret, with_safe_headers

DOCUMENT_POLICY = COMMON_POLICY + "style-src 'unsafe-inline'; img-src data:; form-action 'none'"
"""For self-contained pages such as the class report, which have no script."""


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
            abort(403, "The desk answers only at the address that it printed when it opened.")
        if not same_secret(
            request.args.get("token", request.cookies.get(self._cookie)), self.token
        ):
            abort(403, "Open the whole address that the desk printed. It changes each time.")
        g.csrf = self.form_token
        if request.method in ("GET", "HEAD"):
            return
        if (
            request.headers.get("Origin", f"http://{host}") != f"http://{host}"
            or request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin"
            or not same_secret(request.form.get("csrf"), self.form_token)
        ):
            abort(
                403, "Nothing was changed: that page is not of this desk, or is too old. Go back."
            )

    def seal(self, response: Response) -> Response:
        if response.status_code != 403 and same_secret(request.args.get("token"), self.token):
            response.set_cookie(self._cookie, self.token, httponly=True, samesite="Strict")
        return with_safe_headers(response)
