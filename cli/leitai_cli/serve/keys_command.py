"""`leitai keys`: makes, rotates, trusts and revokes signing keys."""

from pathlib import Path
from typing import Annotated

import typer

from leitai_cli.options import argument, option, switch
from leitai_cli.output import JsonFlag, report, report_either, report_json, report_table, say
from leitai_core.errors import LeitaiError

app = typer.Typer(help="Make signing keys, and say whose to trust.", no_args_is_help=True)

_Key = Annotated[str, argument("KEY", "A public key.")]
_File = Annotated[Path | None, typer.Argument(metavar="FILE")]
_AsReferee = Annotated[bool, switch("--referee", "For signing replays, instead of releases.")]
_TrustedKeys = Annotated[
    Path | None, option("FILE", "The list to change. By default, that in LEITAI_HOME.")
]


@app.command()
def make(file: Annotated[Path, typer.Argument(metavar="FILE")], as_json: JsonFlag = False) -> None:
    """Write a new private key to FILE, and print its public key."""
    from leitai_core.keys import SigningKey

    key = SigningKey.generate()
    if not key.save(file):
        raise LeitaiError(
            "FILE_EXISTS", f"{file} exists. Name another: a lost key is lost for good."
        )
    report_either(as_json, {"key": key.public}, key.public)


@app.command()
def show(file: _File = None, referee: _AsReferee = False, as_json: JsonFlag = False) -> None:
    """Print the public key of the private key in FILE, or of your own."""
    from leitai_core.local import home

    key = home.key("referee" if referee else "publisher", file)
    report_either(as_json, {"key": key.public}, key.public)


@app.command()
def trust(key: _Key, referee: _AsReferee = False, trusted_keys: _TrustedKeys = None) -> None:
    """Accept releases that KEY signs. Running services need no restart."""
    from leitai_core.local import home

    trusted = home.trusted("referee" if referee else "publisher", trusted_keys)
    trusted.add(key.strip())
    say(f"The key is in {trusted.path}.")


@app.command()
def revoke(key: _Key, referee: _AsReferee = False, trusted_keys: _TrustedKeys = None) -> None:
    """Stop new matches on the releases that only KEY has signed. Old replays still verify."""
    from leitai_core.local import home

    trusted = home.trusted("referee" if referee else "publisher", trusted_keys)
    trusted.revoke(key.strip())
    say(f"The key is revoked in {trusted.path}.")


@app.command()
def rotate(file: _File = None, referee: _AsReferee = False, as_json: JsonFlag = False) -> None:
    """Replace the private key in FILE, or your own. It prints the new public key."""
    from leitai_core.local import home

    role: home.Role = "referee" if referee else "publisher"
    home.key(role, file)
    old, new = home.rotate(role, file)
    if as_json:
        report_json({"key": new.public, "old_key": old.public})
    else:
        report(new.public)
        say(f"The old key, {old.public}, is kept, and trusted until it is revoked.")


@app.command("list")
def list_trusted(as_json: JsonFlag = False) -> None:
    """List the keys that you trust."""
    from leitai_core.local import home

    keys: dict[str, list[str]] = {role: home.trusted(role).read() for role in home.ROLES}
    keys["revoked"] = [key for role in home.ROLES for key in home.trusted(role).revoked()]
    if as_json:
        report_json(keys)
    else:
        report_table(["role", "key"], [(role, key) for role in keys for key in keys[role]])
