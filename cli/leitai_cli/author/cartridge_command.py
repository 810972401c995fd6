"""The `leitai cartridge` commands for a game's author: build, cargo, check and sign.

The commands for a registry's operator are in `serve/registry_admin_command.py`.
"""

import os
from pathlib import Path
from typing import Annotated

import typer

from leitai_cli.options import KeyFile, argument, number, switch
from leitai_cli.output import EXIT_FAULT_FOUND, JsonFlag, report, report_either, say
from leitai_cli.serve import registry_admin_command

app = typer.Typer(help="Build, certify and sign games, and put them to use.", no_args_is_help=True)


@app.command()
def build(
    folder: Annotated[Path, argument("DIR", "A game's source.")] = Path(), as_json: JsonFlag = False
) -> None:
    """Build a game's release, as DIR/dist and as one archive."""
    from leitai_authoring.game.build.dist import build_dist, build_viewer_only
    from leitai_authoring.game.build.signed_backups import archive_name
    from leitai_authoring.game.publish import pack_release, summary
    from leitai_core.digests import digest_of
    from leitai_core.game.release import VIEWER, Release
    from leitai_core.outside.adapter import is_adapter

    if is_adapter(folder):
        build_viewer_only(folder)
        viewer = folder / "dist" / VIEWER
        report_either(
            as_json, {"viewer": str(viewer)}, f"Built {viewer}. An adapter needs no more."
        )
        return
    build_dist(folder, say)
    release = Release.read(folder / "dist")
    archive = folder / archive_name(release)
    digest = digest_of(pack_release(release, archive))
    document = {**summary(release), "archive": str(archive), "sha256": digest}
    report_either(as_json, document, f"Built {folder / 'dist'} and {archive} ({digest}).")


@app.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
def cargo(words: Annotated[list[str], argument("WORD", "Such as `test` or `fmt`.")]) -> None:
    """Run the Cargo that builds games, in the working folder."""
    from leitai_authoring.game.build.toolchain import Toolchain

    tools = Toolchain()
    program = tools.which("cargo")
    os.execve(program, (program, *words), tools.environment("cargo"))


@app.command()
def check(
    source: Annotated[
        str, argument("DIR", "A source or release folder, an archive or a game.")
    ] = ".",
    seed: Annotated[int, number("The first of the matches' seeds.", most=2**40)] = 1,
    turns: Annotated[int, number("The most turns of a match. By default, 200.", 1)] = 200,
    games: Annotated[int, number("How many to play for seat bias. By default, 24.", 0, 1000)] = 24,
    no_extras: Annotated[
        bool, switch("--no-extras", "Run none of its bots or scripts, which run as you.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Hold a game to the cartridge contract."""
    from leitai_authoring.game.certify.run import certify
    from leitai_core.local.catalogue import find_adapter, find_game
    from leitai_core.local.release_files import is_source, release_folder
    from leitai_core.outside.adapter import is_adapter

    is_named = not Path(source).exists() or (is_adapter(Path(source)) and find_adapter(source))
    folder = find_game(source).folder if is_named else release_folder(Path(source))
    has_source = folder.resolve().name == "dist" and is_source(folder.resolve().parent)
    origin, verdicts = folder.resolve().parent if has_source else None, []
    for each in certify(
        folder, origin, runs_extras=not no_extras, seed=seed, turns=turns, games=games
    ):
        verdicts.append(each)
        place = f"Board {each.board}, seed {each.seed}, turn {each.turn}. " if each.board else ""
        first, *rest = f"{place}{each.message}".split("\n")
        (say if as_json else report)(f"{each.outcome:8} {each.check:15} {first}".rstrip(), *rest)
    is_ok = all(each.outcome != "failed" for each in verdicts)
    document = {"ok": is_ok, "checks": [vars(each) for each in verdicts]}
    report_either(as_json, document, "", "It is certified." if is_ok else "It is not certified.")
    if not is_ok:
        raise typer.Exit(EXIT_FAULT_FOUND)


@app.command()
def sign(
    path: Annotated[Path, argument("DIR", "A source or release folder, or an archive.")] = Path(),
    key: KeyFile = None,
    as_json: JsonFlag = False,
) -> None:
    """Sign a release, offline, into its signatures.json."""
    from leitai_authoring.game.publish import sign_release, summary
    from leitai_core.digests import digest_of

    release, signatures = sign_release(path, key)
    pin = {"sha256": digest_of(path.read_bytes())} if path.is_file() else {}
    signed = f"Signed {release.cartridge.game} ({release.digest}) with {signatures.key}."
    changed = [f"The archive is now {digest}." for digest in pin.values()]
    report_either(as_json, {**summary(release), "key": signatures.key, **pin}, signed, *changed)


app.add_typer(registry_admin_command.app)
