"""Ed25519 keys, their files, and lists of the keys that are trusted."""

import base64
import binascii
from pathlib import Path
from typing import Self

import nacl.exceptions
import nacl.signing

from leitai_core.errors import LeitaiError
from leitai_core.files import PRIVATE, read_text, write_once

_PUBLIC = "ed25519:"
_SECRET = "ed25519-secret:"
_REVOKED = "revoked"


class SigningKey:
    """A private key. Its file is one line: `ed25519-secret:` and the seed in base64."""

    def __init__(self, key: nacl.signing.SigningKey) -> None:
        self._key = key
        self.public = _PUBLIC + _base64(bytes(key.verify_key))

    @classmethod
    def generate(cls) -> Self:
        return cls(nacl.signing.SigningKey.generate())

    @classmethod
    def load(cls, path: Path) -> Self:
        seed = _key_bytes(read_text(path).strip(), _SECRET)
        if seed is None:
            raise LeitaiError(
                "BAD_KEY", f"{path} is not a private key. `leitai keys make FILE` makes one."
            )
        return cls(nacl.signing.SigningKey(seed))

    def save(self, path: Path) -> bool:
        """Write the key unless `path` exists, and say whether it was written."""
        return write_once(path, f"{_SECRET}{_base64(bytes(self._key))}\n".encode(), PRIVATE)

    def sign(self, message: bytes) -> str:
        return _base64(self._key.sign(message).signature)


def is_signed(public_key: str, message: bytes, signature: str) -> bool:
    key = _key_bytes(public_key, _PUBLIC)
    if key is None:
        return False
    try:
        nacl.signing.VerifyKey(key).verify(message, base64.b64decode(signature, validate=True))
    except (nacl.exceptions.BadSignatureError, ValueError):
        return False
    return True


class TrustFile:
    """A file of trusted public keys, one a line. It is read again on every use.

    A line that starts with `revoked` revokes its key, and `#` starts a comment.
    """

    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self) -> list[str]:
        return [key for key, is_revoked in self._keys().items() if not is_revoked]

    def revoked(self) -> list[str]:
        return [key for key, is_revoked in self._keys().items() if is_revoked]

    def add(self, key: str) -> None:
        _check_public(key, "That")
        if key in self.revoked():
            raise LeitaiError(
                "KEY_REVOKED", f"That key is revoked. Make another, or edit {self.path}."
            )
        if key not in self.read():
            self._append(key)

    def revoke(self, key: str) -> None:
        _check_public(key, "That")
        if key not in self._keys():
            raise LeitaiError("BAD_KEY", f"That key is not in {self.path}. See `leitai keys list`.")
        if key not in self.revoked():
            self._append(f"{_REVOKED} {key}")

    def _keys(self) -> dict[str, bool]:
        keys: dict[str, bool] = {}
        text = read_text(self.path) if self.path.exists() else ""
        for number, line in enumerate(text.splitlines(), start=1):
            if words := line.partition("#")[0].split():
                is_revoked = words[0].lower() == _REVOKED
                key = " ".join(words[is_revoked:])
                _check_public(key, f"Line {number} of {self.path}")
                keys[key] = is_revoked or keys.get(key, False)
        return keys

    def _append(self, line: str) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a", encoding="utf-8") as file:
            # The last line may have been saved without a newline.
            file.write(f"\n{line}\n" if file.tell() else f"{line}\n")


def _check_public(key: str, where: str) -> None:
    # The text is not repeated: it may be a private key, pasted by mistake.
    if _key_bytes(key, _PUBLIC) is None:
        raise LeitaiError(
            "BAD_KEY",
            f"{where} is not a public key. One is `{_PUBLIC}` and 44 characters of base64, "
            "as `leitai keys show` prints it.",
        )


def _key_bytes(text: str, prefix: str) -> bytes | None:
    if not text.startswith(prefix) or not text.isascii():
        return None
    try:
        key = base64.b64decode(text.removeprefix(prefix), validate=True)
    except binascii.Error:
        return None
    return key if len(key) == 32 else None


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
