"""What can go wrong, split by who must read it: the author or the student."""


class KeyProblem(ValueError):
    """A key or its declarations cannot be used. The message is for the author."""


class ReadError(ValueError):
    """A text has no reading. The message is for the student, and `reason` is its stable code."""

    def __init__(self, reason: str, message: str, at: int | None = None) -> None:
        super().__init__(message if at is None else f"At character {at + 1}: {message}")
        self.reason = reason
