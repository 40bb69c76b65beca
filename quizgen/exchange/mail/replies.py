"""What a mail server's reply means for the rest of the letters."""

import re
from typing import NamedTuple, Self

# By the enhanced status codes that Gmail and Microsoft 365 use, or else by the usual words.
_QUOTA = re.compile(r"\b5\.4\.5\b|\b5\.7\.23[23]\b|(daily|sending|submission) ?(quota|limit)", re.I)
_RATE = re.compile(r"\b4\.(4\.2|3\.2|7\.\d+)\b|\brate\b|throttl", re.I)
_NO_PASSWORDS = re.compile(r"\b5\.7\.(30|139)\b|basic authentication", re.I)
CLOSING = 421


class Reply(NamedTuple):
    code: int
    text: str

    @classmethod
    def of(cls, code: int, said: bytes | str) -> Self:
        text = said if isinstance(said, str) else said.decode(errors="replace")
        return cls(code, " ".join(text.split()))

    def __str__(self) -> str:
        return f"{self.code} {self.text}"

    @property
    def is_temporary(self) -> bool:
        return 400 <= self.code < 500

    @property
    def is_quota(self) -> bool:
        """The sender's, which lasts for hours. A recipient's full mailbox is not one."""
        return bool(_QUOTA.search(self.text))

    @property
    def is_rate_limit(self) -> bool:
        return self.is_temporary and bool(_RATE.search(self.text))

    @property
    def refuses_passwords(self) -> bool:
        return bool(_NO_PASSWORDS.search(self.text))
