"""`leitai login` and `logout`: obtain and revoke a site's token, and fetch its games."""

import contextlib
import os
import sys
from typing import Annotated

import typer

from leitai_cli.options import argument, option, switch
from leitai_cli.output import JsonFlag, report_either, say
from leitai_core.errors import LeitaiError

_Url = Annotated[
    str | None, argument("URL", "By default, the last that you logged in to.", envvar="LEITAI_SITE")
]


def login(
    url: _Url = None,
    name: Annotated[str | None, option("NAME", "Your account's name.", "--name")] = None,
    password_stdin: Annotated[
        bool, switch("--password-stdin", "Read the password from standard input.")
    ] = False,
    token_stdin: Annotated[
        bool, switch("--token-stdin", "Read a token, made on the site, from standard input.")
    ] = False,
    no_games: Annotated[
        bool, switch("--no-games", "Do not use the site's games, whose code runs as you.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Log in to a ladder's site, and fetch its games. A token is kept, and never the password."""
    from leitai_cli.site.client import LadderClient
    from leitai_core.local.sites.games import forget_site
    from leitai_core.local.sites.logins import TOKEN_VARIABLE, Logins, is_exposed

    _check_flags(name, password_stdin, token_stdin)
    logins = Logins.load()
    site = logins.site(url)
    if is_exposed(site):
        say(
            f"warning: {site} is plain http, so anyone on the way can read your "
            f"{'token' if token_stdin else 'password'}. Use https if the site has it."
        )
    token = _secret("Token").strip() if token_stdin else _token_by_password(site, name)
    with contextlib.closing(LadderClient(site, token)) as ladder:
        account = ladder.me()
    old = logins.tokens.get(site)
    logins.last, logins.tokens[site] = site, token
    logins.save()
    if old is not None and old != token:
        _revoke(site, old)
    if os.environ.get(TOKEN_VARIABLE):
        say(f"warning: {TOKEN_VARIABLE} is set, and is used in place of this login.")
    if no_games:
        forget_site(site)
    else:
        _use_games(site)
    document = {"site": site, "name": account.name, "admin": account.admin}
    report_either(as_json, document, f"Logged in to {site} as {account.name}.")


def logout(url: _Url = None) -> None:
    """Revoke the token that `login` kept, and forget it. The site's games go too."""
    from leitai_core.local.sites.games import forget_site
    from leitai_core.local.sites.logins import Logins

    logins = Logins.load()
    site = logins.site(url)
    forget_site(site)
    if (token := logins.tokens.pop(site, None)) is None:
        say(f"You are not logged in to {site}.")
        return
    # Forget it first: on a shared computer it must go even if the site is down.
    logins.save()
    try:
        _revoke(site, token)
    except LeitaiError:
        say(
            "warning: the token is forgotten here, but not revoked. Do that on your account's page."
        )
        raise
    say(f"Logged out of {site}.")


def _use_games(site: str) -> None:
    from leitai_core.local.sites.logins import is_exposed
    from leitai_core.local.sites.sync import add_site

    names = ", ".join(sorted(add_site(site).playing)) or "none yet"
    whom = "the site, and over plain http the network too" if is_exposed(site) else "the site"
    say(
        f"This site's games can now be played here ({names}), as can any that it adds.",
        f"Their helpers and built-in bots run as you, so you are trusting {whom}.",
        "To use none of them, log in with --no-games.",
    )


def _check_flags(name: str | None, password_stdin: bool, token_stdin: bool) -> None:
    if token_stdin:
        is_clear = not (name or password_stdin)
    else:
        is_clear = bool(name) if password_stdin else sys.stdin.isatty()
    if not is_clear:
        raise LeitaiError(
            "BAD_FLAGS",
            "Log in at a terminal, or with --name NAME --password-stdin, or with --token-stdin.",
        )


def _token_by_password(site: str, name: str | None) -> str:
    import socket

    from leitai_cli.site.client import LadderClient

    with contextlib.closing(LadderClient(site, None)) as anonymous:
        # Check that it is a ladder before sending it a password.
        anonymous.about()
        session = anonymous.sign_in(name or typer.prompt("Name", err=True), _secret("Password"))
    with contextlib.closing(LadderClient(site, session)) as ladder:
        try:
            return ladder.create_token(f"leitai on {socket.gethostname()[:40]}")
        finally:
            ladder.sign_out()


def _secret(what: str) -> str:
    if sys.stdin.isatty():
        return str(typer.prompt(what, hide_input=True, err=True))
    return sys.stdin.readline().rstrip("\r\n")


def _revoke(site: str, token: str) -> None:
    from leitai_cli.site.client import LadderClient

    with contextlib.closing(LadderClient(site, token)) as ladder:
        ladder.sign_out()
