"""Runs OpenID Connect's authorization code flow, with PKCE, state and nonce.

Nothing is cached, so any replica can finish a flow, and a provider that is down is noticed before a
visitor is sent to it.
"""

import contextlib
import logging
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from http import HTTPStatus

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.starlette_client import OAuth, StarletteOAuth2App
from authlib.oauth2.claims import ClaimsOption

from leitai_web.errors import HttpError
from leitai_web.oidc.claims import GOOGLE
from leitai_web.settings import Oidc, is_secure_url

_log = logging.getLogger(__name__)
_TIMEOUT_SECONDS = 10
_ENDPOINTS = ("authorization_endpoint", "token_endpoint", "jwks_uri")


@dataclass(frozen=True)
class Authorization:
    """The secrets that `begin` makes and `finish` checks."""

    state: str
    nonce: str
    code_verifier: str


async def begin(oidc: Oidc, redirect_uri: str) -> tuple[str, Authorization]:
    """Return the provider's URL to send the visitor to, and what to keep until they are back."""
    with _provider_errors(oidc):
        made = await (await _discover(oidc)).create_authorization_url(redirect_uri)
    return made["url"], Authorization(made["state"], made["nonce"], made["code_verifier"])


async def finish(
    oidc: Oidc, redirect_uri: str, authorization: Authorization, code: str
) -> Mapping[str, object]:
    """Exchange the code for an ID token, and return the validated claims."""
    # Google documents both spellings.
    issuers = [GOOGLE, GOOGLE.removeprefix("https://")] if oidc.issuer == GOOGLE else [oidc.issuer]
    expected: dict[str, ClaimsOption] = {
        "iss": {"essential": True, "values": list(issuers)},
        "aud": {"essential": True, "value": oidc.client_id},
        "sub": {"essential": True},
    }
    with _provider_errors(oidc):
        client = await _discover(oidc)
        token = await client.fetch_access_token(
            redirect_uri, code=code, code_verifier=authorization.code_verifier
        )
        claims = await client.parse_id_token(token, authorization.nonce, expected)
        if claims is None or not isinstance(claims["sub"], str):
            raise ValueError("it sent no ID token with a subject")
        is_complete = "email_verified" in claims or "xms_edov" in claims
        if is_complete or not is_secure_url(client.server_metadata.get("userinfo_endpoint", "")):
            return claims
        # The standard lets a provider keep the address out of the ID token.
        return {**claims, **await client.userinfo(token={**token, "userinfo": claims})}


async def _discover(oidc: Oidc) -> StarletteOAuth2App:
    client: StarletteOAuth2App = OAuth().register(
        "provider",
        issuer=oidc.issuer,
        client_id=oidc.client_id,
        client_secret=oidc.client_secret,
        server_metadata_url=f"{oidc.issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={
            "scope": "openid email profile",
            "code_challenge_method": "S256",
            "timeout": _TIMEOUT_SECONDS,
            # Without TLS, a proxy that the environment names could read the secret.
            "trust_env": oidc.issuer.startswith("https:"),
        },
    )
    metadata = await client.load_server_metadata()
    for name in _ENDPOINTS:
        if not is_secure_url(metadata.get(name, "")):
            raise ValueError(f"its discovery document has no https URL as {name}")
    return client


@contextlib.contextmanager
def _provider_errors(oidc: Oidc) -> Iterator[None]:
    """Turn a provider's failure into a 502. The cause goes only to the log."""
    try:
        yield
    except (httpx2.HTTPError, AuthlibBaseError, ValueError) as error:
        _log.warning("Sign-in through %s failed: %s: %s", oidc.issuer, type(error).__name__, error)
        is_down = isinstance(error, httpx2.HTTPError)
        what = "is not answering" if is_down else "did not confirm who you are"
        message = f"The sign-in provider {what}. Try again, and tell the organiser if it lasts."
        raise HttpError(HTTPStatus.BAD_GATEWAY, "PROVIDER_FAILED", message) from None
