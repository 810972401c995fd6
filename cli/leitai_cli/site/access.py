"""What the commands that talk to a site share. It is quick to import."""

import contextlib
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from leitai_cli.output import report, report_json

if TYPE_CHECKING:
    from google.protobuf.message import Message

    from leitai_cli.site.ladder import Ladder

Site = Annotated[
    str | None,
    typer.Option(
        envvar="LEITAI_SITE", metavar="URL", help="By default, the last that you logged in to."
    ),
]
Season = Annotated[
    str,
    typer.Argument(metavar="SEASON", help="A season's id, or a game for its current season."),
]
Settings = Annotated[list[str], typer.Argument(metavar="KEY=VALUE")]


@contextlib.contextmanager
def ladder_at(site: str | None) -> Iterator["Ladder"]:
    from leitai_cli.site.ladder import Ladder
    from leitai_core.local.sites.logins import Logins

    logins = Logins.load()
    url = logins.site(site)
    with contextlib.closing(Ladder(url, logins.token(url))) as ladder:
        yield ladder


@contextlib.contextmanager
def as_admin(site: str | None) -> Iterator["Ladder"]:
    """Some routes answer anyone, with less. An organiser must not take that for the whole."""
    from leitai_core.errors import Blame, LeitaiError

    with ladder_at(site) as ladder:
        if not (account := ladder.me()).admin:
            raise LeitaiError(
                "FORBIDDEN",
                f"{account.name} is no admin of {ladder.site}. Log in as one with `leitai login`.",
                Blame.FORBIDDEN,
            )
        yield ladder


def spelled(message: "Message") -> dict[str, Any]:
    """As the site's API spells it."""
    from google.protobuf.json_format import MessageToDict

    return MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )


def report_one(message: "Message", as_json: bool, *lines: str) -> None:
    if as_json:
        report_json(spelled(message))
    else:
        report(*lines)


def report_many(messages: Iterable["Message"]) -> None:
    report_json([spelled(each) for each in messages])


def setting_lines(settings: "Message") -> list[str]:
    """As they would be given to `set`."""
    return [
        f"{key}={str(value).lower() if isinstance(value, bool) else value}"
        for key, value in spelled(settings).items()
    ]
