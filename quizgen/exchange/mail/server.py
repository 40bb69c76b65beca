"""Letters, and an SMTP server that takes them over verified TLS."""

import re
import smtplib
import ssl
from collections.abc import Callable, Mapping
from contextlib import suppress
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid, parseaddr
from pathlib import Path

from quizgen.course.settings import MailSettings
from quizgen.model.errors import QuizgenError
from quizgen.model.student import Student

_ADDRESS = re.compile(r"[\w'+%&#$=-]+(\.[\w'+%&#$=-]+)*@[a-z\d-]+(\.[a-z\d-]+)+", re.A | re.I)
_TYPES = {".pdf": ("application", "pdf"), ".ipynb": ("application", "octet-stream")}
_POLICY = SMTP.clone(cte_type="7bit")
_PATIENCE_SECONDS = 60
_CLOSING = 421


class Refused(Exception):
    """The server said no, so this letter was not delivered."""


class Unconfirmed(Exception):
    """The line broke while the letter was being handed over, so it may have gone."""


def is_address(text: str) -> bool:
    """Whether it is one plain address, with no room for a second or for another header."""
    return len(text) < 255 and _ADDRESS.fullmatch(text) is not None


def address_of(student: Student, pattern: str) -> str:
    """The roster's address, or else the pattern's; empty if the pattern lacks something."""
    if student.email:
        return student.email
    if "{login}" in pattern and not student.login:
        return ""
    return re.sub(r"\{(id|login)\}", lambda name: str(getattr(student, name[1])), pattern)


def check_settings(settings: MailSettings, place: str) -> None:
    for name, value in (("from", settings.sender), ("reply_to", settings.reply_to)):
        plain = value.isprintable() and is_address(parseaddr(value)[1])
        if not plain and (value or name == "from"):
            raise QuizgenError(
                f"{place}: `{name}` is not one address. Write it as you@example.edu, or as "
                "Your Name <you@example.edu>."
            )
    sample = address_of(Student("a", "", login="a"), settings.address)
    if settings.address and (sample == settings.address or not is_address(sample)):
        raise QuizgenError(
            f"{place}: write `address` with {{id}} or {{login}} in it, as in {{login}}@example.edu."
        )


def letter(
    settings: MailSettings, address: str, text: str, files: Mapping[str, bytes]
) -> EmailMessage:
    """The text's first line is the subject."""
    subject, _, body = text.strip().partition("\n")
    message = EmailMessage(_POLICY)
    message["From"], message["To"] = settings.sender, address
    if settings.reply_to:
        message["Reply-To"] = settings.reply_to
    # Text that looks encoded would be decoded, line breaks and all.
    message["Subject"] = " ".join(subject.split()).replace("=?", "= ?")
    message["Date"] = formatdate(localtime=True)
    message["Message-ID"] = make_msgid(domain=parseaddr(settings.sender)[1].partition("@")[2])
    message.set_content(body.strip() + "\n")
    for name, content in files.items():
        kind, subtype = _TYPES[Path(name).suffix]
        message.add_attachment(content, maintype=kind, subtype=subtype, filename=name)
    return message


class PostOffice:
    """A connection that is opened when it is needed, and again if the server ends it."""

    def __init__(self, settings: MailSettings, root: Path, password: str) -> None:
        self._settings, self._password = settings, password
        self._server: smtplib.SMTP | None = None
        trusted = root / settings.ca_file if settings.ca_file else None
        try:
            self._tls = ssl.create_default_context(cafile=trusted)
        except OSError as error:
            raise QuizgenError(
                f"{trusted}: {error.strerror}. Set `ca_file` in [mail] to a PEM certificate."
            ) from None

    def post(self, message: EmailMessage, address: str, about_to_go: Callable[[], None]) -> None:
        """Nothing can have been delivered before `about_to_go` is called."""
        content = message.as_bytes()
        server = self._addressed(address)
        about_to_go()
        try:
            code, reply = server.data(content)
        except smtplib.SMTPDataError as error:
            code, reply = error.smtp_code, _bytes(error.smtp_error)
        except OSError as error:
            self.close()
            raise Unconfirmed(str(error)) from None
        if code != 250:
            self.close()
            raise (Refused if 400 <= code < 600 else Unconfirmed)(_said(code, reply))

    def close(self) -> None:
        if server := self._server:
            self._server = None
            with suppress(OSError):
                server.quit()
            server.close()

    def _addressed(self, address: str) -> smtplib.SMTP:
        """The server, once it has accepted the sender and the recipient."""
        # Servers hang up after some number of letters, so a used line gets a second try.
        used = self._server is not None
        server = self._server or self._connect()
        try:
            code, reply = server.mail(parseaddr(self._settings.sender)[1])
            if code == 250:
                code, reply = server.rcpt(address)
                if code in (250, 251):
                    return server
                if code != _CLOSING:
                    server.rset()
                    raise Refused(_said(code, reply))
            trouble = _said(code, reply)
        except OSError as error:
            trouble = str(error)
        self.close()
        if used:
            return self._addressed(address)
        raise self._error(f"it takes no mail from you now ({trouble})", "`from` and `user`")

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
            self._server.ehlo()
            if settings.user:
                self._server.login(settings.user, self._password)
            return self._server
        except ssl.SSLCertVerificationError as error:
            why = f"its certificate cannot be trusted ({error.verify_message})"
            failure = self._error(why, "`host`, or give your site's authority as `ca_file`")
        except smtplib.SMTPAuthenticationError as error:
            why = f"it refused the login ({_said(error.smtp_code, _bytes(error.smtp_error))})"
            failure = self._error(why, "the password and `user`")
        except UnicodeError:
            failure = self._error("a login must be plain ASCII", "the password, `user` and `host`")
        except OSError as error:
            failure = self._error(f"no secure line to it ({error})", "`host`, `port` and `tls`")
        self.close()
        raise failure

    def _error(self, why: str, what: str) -> QuizgenError:
        return QuizgenError(
            f"{self._settings.host}:{self._settings.port}: {why}. Check {what} in course.toml's "
            "[mail], then run the command again: it goes on where it stopped."
        )


def _bytes(reply: bytes | str) -> bytes:
    return reply.encode() if isinstance(reply, str) else reply


def _said(code: int, reply: bytes) -> str:
    return f"{code} {' '.join(reply.decode(errors='replace').split())}"
