"""Stores the user's token for each ladder site, and normalises sites' URLs."""

import ipaddress
import os
from pathlib import Path

import httpx
import msgspec
from msgspec import Struct

from leitai_core.errors import LeitaiError
from leitai_core.files import PRIVATE, read_text, write_atomic
from leitai_core.local import home
from leitai_core.local.sites import SITE_PORT

TOKEN_VARIABLE = "LEITAI_SITE_TOKEN"


class Logins(Struct):
    last: str = f"http://127.0.0.1:{SITE_PORT}"
    tokens: dict[str, str] = {}
    """Keyed by site, so that a token is never sent to another site."""

    @staticmethod
    def load() -> "Logins":
        try:
            return msgspec.json.decode(read_text(_path()), type=Logins)
        except FileNotFoundError:
            return Logins()
        except msgspec.DecodeError:
            message = f"{_path()} is damaged. Delete it, and run `leitai login`."
            raise LeitaiError("BAD_LOGINS", message) from None

    def save(self) -> None:
        write_atomic(_path(), msgspec.json.format(msgspec.json.encode(self)) + b"\n", PRIVATE)

    def site(self, given: str | None) -> str:
        return site_url(given) if given else self.last

    def token(self, site: str) -> str | None:
        return os.environ.get(TOKEN_VARIABLE, "").strip() or self.tokens.get(site)


def site_url(given: str) -> str:
    """Normalise a site's URL. The default scheme is https, or http for this machine."""
    try:
        url = httpx.URL(given if "://" in given else f"https://{given}")
        if "://" not in given and is_local(str(url)):
            url = httpx.URL(f"http://{given}")
        is_plain = not (url.userinfo or url.query or url.fragment) and (url.port or 0) < 1 << 16
        if url.scheme in ("http", "https") and url.host and is_plain:
            return str(url).rstrip("/")
    except (httpx.InvalidURL, UnicodeError):
        pass
    raise LeitaiError(
        "BAD_SITE", "Give the site as the URL of its front page, like https://ladder.example.org."
    )


def is_local(site: str) -> bool:
    host = httpx.URL(site).host
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def is_exposed(site: str) -> bool:
    return site.startswith("http://") and not is_local(site)


def _path() -> Path:
    return home.folder() / "logins.json"
