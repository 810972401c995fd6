"""The operator's settings for the site: public URL, proxies, rate limits and OpenID Connect.

The command's help imports this module, so it must import nothing heavy.
"""

import ipaddress
import re
import urllib.parse
from dataclasses import dataclass, field

from leitai_core.errors import LeitaiError

OIDC_LABEL = "single sign-on"
_MAX_LABEL_LENGTH = 24
_DOMAIN = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)+")


@dataclass(frozen=True)
class Rates:
    """Rate limits. Those for an IP address are generous, because a whole class may share one."""

    address_requests: int = 3000
    """Per minute, from one address."""
    caller_requests: int = 600
    """Per minute, with one session or token."""
    sign_ins: int = 120
    """Per minute, from one address. Signing up and setting a password count too."""
    wrong_passwords: int = 10
    """Per minute, for one account name."""
    sign_ups: int = 200
    """Per hour, from one address."""


@dataclass(frozen=True)
class Oidc:
    """An OpenID Connect provider, and this site's registration with it."""

    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    domains: tuple[str, ...] = ()
    """If there are any, a person needs a verified address at one of them."""
    label: str = OIDC_LABEL

    def __post_init__(self) -> None:
        needed = {
            "--oidc-issuer": self.issuer,
            "--oidc-client-id": self.client_id,
            "LEITAI_OIDC_CLIENT_SECRET": self.client_secret,
        }
        if missing := [name for name, value in needed.items() if not value]:
            raise _bad_oidc(
                f"OpenID Connect also needs {' and '.join(missing)}. Set what is missing, or "
                "remove every OIDC setting."
            )
        if not is_secure_url(self.issuer) or re.search(r"[?#@\s]|/\.well-known/", self.issuer):
            raise _bad_oidc(
                f"{self.issuer!r} cannot be an issuer. Give the `issuer` of the provider's "
                "discovery document, such as https://accounts.google.com. It must be https, "
                "unless it is on loopback."
            )
        object.__setattr__(self, "domains", tuple(each.lower() for each in self.domains))
        for domain in self.domains:
            if not _DOMAIN.fullmatch(domain):
                raise _bad_oidc(
                    f"{domain!r} cannot be a domain. Give what follows the @ of an address, such "
                    "as example.org, and repeat --oidc-domain for each."
                )
        if not 0 < len(self.label.strip()) <= _MAX_LABEL_LENGTH:
            raise _bad_oidc(
                f"--oidc-label must fit on a button. Give 1 to {_MAX_LABEL_LENGTH} characters."
            )


@dataclass(frozen=True)
class Settings:
    public_url: str = ""
    """If empty, each request's own scheme and host."""
    proxies: tuple[str, ...] = ()
    rates: Rates = Rates()
    oidc: Oidc | None = None
    door: str = ""
    """The HOST:PORT through which to reach people's seats. If empty, their referees are dialled."""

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


def is_secure_url(url: str) -> bool:
    """Return whether a URL is https, or http on loopback."""
    try:
        parts = urllib.parse.urlsplit(url)
        if not parts.hostname or parts.port == 0:
            return False
        if parts.scheme != "http":
            return parts.scheme == "https"
        return parts.hostname == "localhost" or ipaddress.ip_address(parts.hostname).is_loopback
    except ValueError:
        return False


def _bad_oidc(message: str) -> LeitaiError:
    return LeitaiError("BAD_OIDC", message)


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
