"""Locates the user's state under LEITAI_HOME: keys, trust lists, the token and data folders."""

import os
import secrets
from pathlib import Path
from typing import Literal, get_args

import platformdirs

from leitai_core.errors import LeitaiError
from leitai_core.files import PRIVATE, read_text, write_once
from leitai_core.keys import SigningKey, TrustFile
from leitai_core.system.permissions import make_private_folder

Role = Literal["publisher", "referee"]
"""Publishers sign releases and referees sign replays. Trust in one role is not trust in both."""
ROLES: tuple[Role, ...] = get_args(Role)


def folder() -> Path:
    home = Path(os.environ.get("LEITAI_HOME") or platformdirs.user_data_path("leitai"))
    make_private_folder(home)
    return home


def registry_folder() -> Path:
    return folder() / "registry"


def ladder_folder() -> Path:
    return folder() / "ladder"


def played_folder() -> Path:
    """Holds every engine that has been played here, for its replays."""
    return folder() / "played"


def cache_folder() -> Path:
    return folder() / "compiled"


def key_path(role: Role) -> Path:
    return folder() / "keys" / f"{role}.key"


def trusted(role: Role, path: Path | None = None) -> TrustFile:
    """Return the list of trusted keys at `path`, or by default the user's own list."""
    return TrustFile(path or folder() / f"trusted-{role}s.txt")


def key(role: Role, path: Path | None = None) -> SigningKey:
    """Load the key at `path`, or by default the user's own, made and trusted on first use."""
    if path is not None:
        return SigningKey.load(path)
    if not key_path(role).exists():
        SigningKey.generate().save(key_path(role))
    own = SigningKey.load(key_path(role))
    if own.public in trusted(role).revoked():
        return rotate(role)[1]
    trusted(role).add(own.public)
    return own


def rotate(role: Role, path: Path | None = None) -> tuple[SigningKey, SigningKey]:
    """Replace a key with a new, trusted one, keeping the old file. Return (old, new)."""
    file = path or key_path(role)
    old, new = SigningKey.load(file), SigningKey.generate()
    file.rename(file.with_name(f"{file.name}.old-{secrets.token_hex(4)}"))
    new.save(file)
    trusted(role).add(new.public)
    return old, new


def token(given: str | None) -> str:
    """Return the control token: `given`, or by default one that the user's services share."""
    if given is None:
        path = folder() / "token"
        if not path.exists():
            write_once(path, f"{secrets.token_hex(24)}\n".encode(), PRIVATE)
        given = read_text(path)
    given = given.strip()
    if not (given and given.isascii() and given.isprintable()):
        raise LeitaiError("BAD_TOKEN", "The token must be printable ASCII, and not empty.")
    return given
