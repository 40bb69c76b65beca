"""The key with which the site signs what it sends to an LMS."""

import hashlib
from pathlib import Path

from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric import rsa
from filelock import FileLock
from pylti1p3.registration import Registration

from quizgen.exchange.lti.store import KEY_FILE, private_folder
from quizgen.files import write_file
from quizgen.model.errors import QuizgenError


class ToolKey:
    """The course's, which is made on first use and then never replaced."""

    def __init__(self, root: Path) -> None:
        path = root / KEY_FILE
        with FileLock(private_folder(root) / ".key-lock"):
            if not path.exists():
                made = rsa.generate_private_key(65537, 2048)
                layout = pem.Encoding.PEM, pem.PrivateFormat.PKCS8
                write_file(path, made.private_bytes(*layout, pem.NoEncryption()))
                path.chmod(0o600)
        try:
            self.private = pem.load_pem_private_key(path.read_bytes(), None)
        except (ValueError, TypeError):
            raise QuizgenError(
                "this key is damaged. Put back your copy of it. Or delete it, and give the LMS "
                "what `quizgen lti setup` then prints.",
                path,
            ) from None
        public = pem.Encoding.PEM, pem.PublicFormat.SubjectPublicKeyInfo
        self.public = self.private.public_key().public_bytes(*public).decode()
        self.key_set = {"keys": [Registration.get_jwk(self.public)]}
        self.secret = hashlib.sha256(b"logins" + path.read_bytes()).digest()
