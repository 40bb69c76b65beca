"""Addresses, and a letter as a message to be mailed."""

import re
from collections.abc import Mapping
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid, parseaddr
from pathlib import Path

from quizgen.course.settings import MailSettings
from quizgen.model.errors import QuizgenError
from quizgen.model.student import Student

_ADDRESS = re.compile(r"[\w'+%&#$=-]+(\.[\w'+%&#$=-]+)*@[a-z\d-]+(\.[a-z\d-]+)+", re.A | re.I)


_TYPES = {".pdf": "application/pdf", ".csv": "text/csv"}


_POLICY = SMTP.clone(cte_type="7bit")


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
    if settings.token_command and not settings.user:
        raise QuizgenError(f"{place}: `token_command` needs `user`, the account to sign in as.")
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
        kind, subtype = _TYPES.get(Path(name).suffix, "application/octet-stream").split("/")
        message.add_attachment(content, maintype=kind, subtype=subtype, filename=name)
    return message
