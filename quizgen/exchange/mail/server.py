"""An SMTP server that takes letters over verified TLS."""

import logging
import smtplib
import socket
import ssl
import time
from collections.abc import Callable
from contextlib import suppress
from email.message import EmailMessage
from email.utils import parseaddr
from pathlib import Path
from typing import Literal

from quizgen.course.settings import MailSettings
from quizgen.exchange.mail.replies import CLOSING, Reply
from quizgen.exchange.mail.sign_in import sign_in
from quizgen.model.errors import QuizgenError

Log = Callable[[Literal["begun", "sent", "refused"], str], None]

_PATIENCE_SECONDS = 60
WAITS = 1, 4, 16, 45
"""Seconds before each further try. Together they outlast a limit of so many letters a minute."""
_MOST_ALIKE = 3


class Refused(Exception):
    """The server said no, so this letter was not delivered."""


class Unconfirmed(Exception):
    """The line broke while the letter was being handed over, so it may have gone."""


class _Busy(Exception):
    """The server wants us to come back later."""


class PostOffice:
    """A connection that is opened when it is needed, and again if the server ends it."""

    def __init__(self, settings: MailSettings, root: Path, password: str) -> None:
        self._settings, self._root, self._password = settings, root, password
        self._server: smtplib.SMTP | None = None
        self._refusals = 0
        trusted = root / settings.ca_file if settings.ca_file else None
        try:
            self._tls = ssl.create_default_context(cafile=trusted)
        except OSError as error:
            raise QuizgenError(
                f"{trusted}: {error.strerror}. Set `ca_file` in [mail] to a PEM certificate."
            ) from None

    def post(self, message: EmailMessage, address: str, log: Log) -> None:
        """Nothing can have been delivered before `begun` is logged.

        It raises `QuizgenError` if no further letter should be tried now.
        """
        content = message.as_bytes()
        for wait in (*WAITS, None):
            try:
                self._hand_over(content, address, log)
                return
            except _Busy as busy:
                self.close()
                if wait is None:
                    why = f"it limits how fast you may send, or is busy ({busy})"
                    raise self._error(why, "Wait a few minutes, or set `pause` in [mail]") from None
                logging.getLogger(__name__).warning(f"Waiting {wait} s, as the server says: {busy}")
                time.sleep(wait)

    def close(self) -> None:
        if server := self._server:
            self._server = None
            with suppress(OSError):
                server.quit()
            server.close()

    def _hand_over(self, content: bytes, address: str, log: Log) -> None:
        server = self._addressed(address, log)
        log("begun", "")
        try:
            reply = Reply.of(*server.data(content))
        except smtplib.SMTPDataError as error:
            reply = Reply.of(error.smtp_code, error.smtp_error)
        except OSError as error:
            self.close()
            raise Unconfirmed(str(error)) from None
        if reply.code == 250:
            self._refusals = 0
            log("sent", "")
            return
        self.close()
        if not 400 <= reply.code < 600:
            raise Unconfirmed(str(reply))
        log("refused", str(reply))
        self._heed(reply, busy=reply.is_temporary)
        # Each refusal here costs a new sign-in, and a run of those can lock the account.
        self._refusals += 1
        if self._refusals == _MOST_ALIKE:
            raise self._error(f"it refuses one letter after another ({reply})", "Mend that")
        raise Refused(str(reply))

    def _addressed(self, address: str, log: Log) -> smtplib.SMTP:
        """The server, once it has accepted the sender and the recipient."""
        # Servers hang up after some number of letters, so a used line gets a second try at once.
        used = self._server is not None
        server = self._server or self._connect()
        try:
            reply = Reply.of(*server.mail(parseaddr(self._settings.sender)[1]))
            if reply.code == 250:
                reply = Reply.of(*server.rcpt(address))
                if reply.code in (250, 251):
                    return server
                if reply.code != CLOSING:
                    self._heed(reply)
                    log("refused", str(reply))
                    server.rset()
                    raise Refused(str(reply))
        except OSError as error:
            reply = Reply(CLOSING, str(error))
        self.close()
        self._heed(reply, busy=reply.is_temporary and not used)
        if used:
            return self._addressed(address, log)
        raise self._error(f"it takes no mail from you ({reply})", _check("`from` and `user`"))

    def _heed(self, reply: Reply, busy: bool = False) -> None:
        """Raise if the reply bears on every letter, and not on this one alone."""
        if reply.is_quota:
            why = f"you have reached its quota for sending ({reply})"
            raise self._error(why, "Wait until the quota is renewed, usually a day")
        if reply.refuses_passwords and not self._settings.token_command:
            why = f"it takes no passwords, only OAuth ({reply})"
            raise self._error(why, "Set `token_command` in course.toml's [mail]")
        if busy or reply.is_rate_limit:
            raise _Busy(str(reply))

    def _connect(self) -> smtplib.SMTP:
        settings = self._settings
        place = settings.host, settings.port
        try:
            if (settings.tls or ("implicit" if settings.port == 465 else "starttls")) == "implicit":
                self._server = smtplib.SMTP_SSL(
                    *place, timeout=_PATIENCE_SECONDS, context=self._tls
                )
            else:
                self._server = smtplib.SMTP(*place, timeout=_PATIENCE_SECONDS)
                self._server.starttls(context=self._tls)
            if line := self._server.sock:
                # Otherwise the end of each letter waits 40 ms for its start to be acknowledged.
                line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._server.ehlo()
            sign_in(self._server, settings, self._root, self._password)
            return self._server
        except ssl.SSLCertVerificationError as error:
            why = f"its certificate cannot be trusted ({error.verify_message})"
            what = "`host`, or give your site's authority as `ca_file`,"
        except (smtplib.SMTPAuthenticationError, smtplib.SMTPConnectError) as error:
            reply = Reply.of(error.smtp_code, error.smtp_error)
            self._heed(reply, busy=reply.is_temporary)
            why = f"it refused the login ({reply})"
            what = f"{'`token_command`' if settings.token_command else 'the password'} and `user`"
        except UnicodeError:
            why, what = "a login must be plain ASCII", "the password, `user` and `host`"
        except OSError as error:
            why, what = f"no secure line to it ({error})", "`host`, `port` and `tls`"
        self.close()
        raise self._error(why, _check(what))

    def _error(self, why: str, mend: str) -> QuizgenError:
        return QuizgenError(
            f"{why}. {mend}, then run the command again: it goes on where it stopped.",
            f"{self._settings.host}:{self._settings.port}",
        )


def _check(what: str) -> str:
    return f"Check {what} in course.toml's [mail]"
