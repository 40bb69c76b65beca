"""The key with which the site signs what it sends to an LMS."""

import hashlib
from pathlib import Path

from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric import rsa
from filelock import FileLock
from pylti1p3.registration import Registration

from quizgen.exchange.lti.store import KEY_COPY, KEY_FILE, private_folder
from quizgen.files import force_to_disk, write_file
from quizgen.model.errors import QuizgenError


class ToolKey:
    """The course's, which is made on first use and comes back from `backups/` if lost."""

    def __init__(self, root: Path) -> None:
        path, copy = root / KEY_FILE, root / KEY_COPY
        with FileLock(private_folder(root) / ".key-lock"):
            if not path.exists():
                _keep(path, copy.read_bytes() if copy.exists() else _new_key())
            try:
                self.private = pem.load_pem_private_key(written := path.read_bytes(), None)
            except (ValueError, TypeError):
                raise QuizgenError(
                    "this key is damaged. Delete it: its backup then takes its place. If there is "
                    f"no sound {KEY_COPY}, give the LMS what `quizgen lti setup` then prints.",
                    path,
                ) from None
            if not (copy.exists() and copy.read_bytes() == written):
                _keep(copy, written)
        public = pem.Encoding.PEM, pem.PublicFormat.SubjectPublicKeyInfo
        self.public = self.private.public_key().public_bytes(*public).decode()
        self.key_set = {"keys": [Registration.get_jwk(self.public)]}
        self.secret = hashlib.sha256(b"logins" + written).digest()


def _new_key() -> bytes:
    made = rsa.generate_private_key(65537, 2048)
    return made.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption())


def _keep(path: Path, key: bytes) -> None:
    """In a folder that only its owner can read, and that keeps itself out of git."""
    private_folder(path.parents[1], path.parent.name)
    write_file(path, key)
    path.chmod(0o600)
    force_to_disk(path)
