"""Reads a person's identity from OpenID Connect claims, trusting only a verified address."""

import re
import urllib.parse
from collections.abc import Mapping
from dataclasses import dataclass

from leitai_web.errors import forbidden
from leitai_web.settings import Oidc

GOOGLE = "https://accounts.google.com"
_ENTRA_HOSTS = ("login.microsoftonline.com", "login.microsoftonline.us")
# ASCII only: the ladder folds other letters, so a lookalike could claim a roster's account.
_ADDRESS = re.compile(r"[!-?A-~]+@[A-Za-z0-9.-]+")


@dataclass(frozen=True)
class Person:
    subject: str
    email: str
    """Empty unless the provider has verified it."""
    username: str
    full_name: str


def person_from(claims: Mapping[str, object], oidc: Oidc) -> Person:
    """Read validated claims, and refuse anyone outside the allowed domains."""
    texts = {name: value for name, value in claims.items() if isinstance(value, str)}
    claimed = texts.get("email", "")
    is_verified = _ADDRESS.fullmatch(claimed) and _is_verified(claims, claimed, oidc.issuer)
    email = claimed.lower() if is_verified else ""
    if oidc.domains and email.partition("@")[2] not in oidc.domains:
        found = f"Yours is {email}" if email else "The provider gave no verified address for you"
        raise forbidden(
            "DOMAIN_NOT_ALLOWED",
            f"This site needs an address at {' or '.join(oidc.domains)}. {found}. "
            "Sign out at the provider and use another account, or ask the organiser.",
        )
    full_name = texts.get("name", "")
    username = texts.get("preferred_username") or claimed or full_name or "entrant"
    return Person(texts["sub"], email, username, full_name)


def _is_verified(claims: Mapping[str, object], email: str, issuer: str) -> bool:
    if urllib.parse.urlsplit(issuer).hostname in _ENTRA_HOSTS:
        # Entra sends no `email_verified`, and a tenant's admin can put anything in `email`.
        return _is_true(claims.get("xms_edov"))
    if issuer == GOOGLE and not (claims.get("hd") or email.lower().endswith("@gmail.com")):
        # A personal account stays "verified" after its owner has lost the mailbox.
        return False
    return _is_true(claims.get("email_verified"))


def _is_true(claim: object) -> bool:
    """Read a boolean claim, which some providers send as text."""
    return claim in (True, "true", "1")
