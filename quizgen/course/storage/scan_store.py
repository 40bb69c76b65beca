"""The course's `scans/` folder: pictures that the records name, each named by its content."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from quizgen.files import force_to_disk, write_file
from quizgen.model.errors import QuizgenError


@dataclass(frozen=True)
class ScanStore:
    folder: Path

    def put(self, jpeg: bytes) -> str:
        """Returns the picture's name once it is on the disk, so that a record may refer to it."""
        path = self.folder / f"{hashlib.sha256(jpeg).hexdigest()[:32]}.jpg"
        if not (path.is_file() and path.read_bytes() == jpeg):
            write_file(path, jpeg)
            force_to_disk(path)
            force_to_disk(self.folder)
        return path.name

    def get(self, name: str) -> bytes:
        try:
            return (self.folder / name).read_bytes()
        except FileNotFoundError:
            raise QuizgenError(
                f"{self.folder / name}: this scanned page is missing. Put the folder back from a "
                "backup, or grade the same scans again."
            ) from None
