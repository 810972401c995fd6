"""What an operator chooses. It imports nothing heavy, since the command's help shows it."""

import ipaddress
import urllib.parse
from dataclasses import dataclass

from leitai_common.errors import LeitaiError


@dataclass(frozen=True)
class Rates:
    """Those of an address are generous, because a whole class may be behind one."""

    address_requests: int = 3000
    """A minute."""
    caller_requests: int = 600
    """A minute, with one session or token."""
    sign_ins: int = 120
    """A minute, from one address. Signing up and setting a password count too."""
    wrong_passwords: int = 10
    """A minute, for one name."""
    sign_ups: int = 200
    """An hour, from one address."""


@dataclass(frozen=True)
class Settings:
    public_url: str = ""
    """If empty, each request's own scheme and host."""
    proxies: tuple[str, ...] = ()
    rates: Rates = Rates()

    def __post_init__(self) -> None:
        if self.public_url:
            object.__setattr__(self, "public_url", _origin(self.public_url))
        for proxy in self.proxies:
            try:
                ipaddress.ip_network(proxy)
            except ValueError:
                raise LeitaiError(
                    "BAD_PROXY",
                    f"{proxy!r} cannot name a proxy. Give an IP address, or a network such as "
                    "10.0.0.0/8.",
                ) from None


def _origin(url: str) -> str:
    try:
        parts = urllib.parse.urlsplit(url)
    except ValueError:
        parts = urllib.parse.urlsplit("")
    origin = f"{parts.scheme}://{parts.netloc}".lower()
    if parts.scheme not in ("http", "https") or url.lower().rstrip("/") != origin or "@" in url:
        raise LeitaiError(
            "BAD_PUBLIC_URL",
            f"{url!r} cannot be the site's public URL. Give a scheme and a host with no path, "
            "such as https://ladder.example.org.",
        )
    return origin
