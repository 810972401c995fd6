"""The flags, connections, output and file handling that the site commands share."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO

import typer

from leitai_cli.options import argument, option
from leitai_cli.output import report_either, report_json, report_table
from leitai_core.errors import Blame, LeitaiError
from leitai_core.files import PRIVATE

if TYPE_CHECKING:
    from google.protobuf.message import Message

    from leitai_cli.site.client import LadderClient

Site = Annotated[
    str | None, option("URL", "By default, the last that you logged in to.", envvar="LEITAI_SITE")
]
Season = Annotated[str, argument("SEASON", "A season's id, or a game for its current season.")]
Settings = Annotated[list[str], typer.Argument(metavar="KEY=VALUE")]


@contextlib.contextmanager
def connect(site: str | None) -> Iterator["LadderClient"]:
    from leitai_cli.site.client import LadderClient
    from leitai_core.local.sites.logins import Logins

    logins = Logins.load()
    url = logins.site(site)
    with contextlib.closing(LadderClient(url, logins.token(url))) as ladder:
        yield ladder


@contextlib.contextmanager
def connect_as_admin(site: str | None) -> Iterator["LadderClient"]:
    """Connect, and refuse a non-admin: some routes would silently give them partial results."""
    with connect(site) as ladder:
        if not (account := ladder.me()).admin:
            raise LeitaiError(
                "FORBIDDEN",
                f"{account.name} is no admin of {ladder.site}. Log in as one with `leitai login`.",
                Blame.FORBIDDEN,
            )
        yield ladder


def message_json(message: "Message") -> dict[str, Any]:
    """Convert a message to JSON values, as the site's API does."""
    from google.protobuf.json_format import MessageToDict

    return MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )


def report_one(message: "Message", as_json: bool, *lines: str) -> None:
    report_either(as_json, message_json(message), *lines)


def report_many(
    messages: Iterable["Message"],
    as_json: bool,
    headings: list[str],
    rows: Iterable[Sequence[object]],
) -> None:
    """Print the messages as a JSON list, or else `rows` as a table."""
    if as_json:
        report_json([message_json(each) for each in messages])
    else:
        report_table(headings, rows)


def setting_lines(settings: "Message") -> list[str]:
    """Format settings as the KEY=VALUE arguments that `set` takes."""
    return [
        f"{key}={str(value).lower() if isinstance(value, bool) else value}"
        for key, value in message_json(settings).items()
    ]


@contextlib.contextmanager
def new_file(path: Path) -> Iterator[BinaryIO]:
    """Create a private file for the block to write, and delete it if the block fails.

    It is created first, so that nothing is requested from the site that could not then be saved.
    """
    try:
        path.touch(PRIVATE, exist_ok=False)
    except FileExistsError:
        raise LeitaiError("FILE_EXISTS", f"{path} exists. Name another, or delete it.") from None
    try:
        with path.open("wb") as file:
            yield file
    except BaseException:
        path.unlink()
        raise


def read_upload(path: Path, max_mib: int) -> bytes:
    with path.open("rb") as file:
        data = file.read((max_mib << 20) + 1)
    if len(data) > max_mib << 20:
        raise LeitaiError("FILE_TOO_LARGE", f"{path} is over {max_mib} MiB. Is it the right file?")
    return data
