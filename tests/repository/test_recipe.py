"""Follows the page on adding a game, in each language."""

import json
import os
import shlex
import subprocess
import sys

import pytest

from tests.support.command import PATIENT, ROOT, Leitai
from tests.support.pages import blocks
from tests.support.services import start_services
from tests.support.viewer import SEAT_COLORS, colors, wait_for_turn
from tools.browser import chromium

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1200)]
# The dependencies are the checkout's own, which are already compiled.
SHARED = {"CARGO_TARGET_DIR": str(ROOT / "cartridges/target"), "CARGO_PROFILE_TEST_OPT_LEVEL": "1"}
# Left to itself, the interpreter would trap on either.
REACHES_FOR_FILES = """\
        print(1)
        try:
            import colorsys
        except ImportError:
            pass
        wanted ="""


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def thinks_ahead(leitai, language):
    """The generic bot plays either starter, and the tutorial's bot plays Connect Four."""

    def play(*words):
        report = leitai.json("play", "duel", *words, "--seed", 1, *PATIENT)
        assert [(seat["strikes"], seat["forfeit"]) for seat in report["seats"]] == [(0, None)] * 2
        return report

    if language == "rust":
        play("mcts playouts=5 horizon=5", "random", "--max-turns", 10)
        return
    tutorial = blocks("docs/bot-authors/thinking-ahead.md", "python")[0]
    assert len(tutorial.strip().splitlines()) <= 30
    bot = leitai.write("minimax.py", f"from game import Discs\n{tutorial}")
    games = [play(bot, "mcts playouts=2", *how) for how in ([], ["--sandbox"], ["--metered"])]
    assert {(*each["ranks"], each["turns"]) for each in games} == {(1, 2, games[0]["turns"])}


def keeps_to_legal_moves(leitai, language):
    """The middle column is legal in every view of the default bot's matches."""
    bot = leitai.bot("middle.py", 'g.act(len(g.view.get("columns", "")) // 2)')
    if language == "python":
        [fault] = leitai.json("check", "duel", bot, *PATIENT, code=1)["faults"]
        assert fault["code"] == "ILLEGAL_MOVE"
        report = leitai.json("play", "duel", bot, bot, "--board", "small", *PATIENT)
        assert {seat["forfeit"] for seat in report["seats"]} == {None, "illegal_move"}
    else:
        bot = leitai.bot("still.py", 'g.act("-")')
        assert leitai.json("check", "duel", bot, *PATIENT)["warnings"] == []


def can_be_learnt(leitai):
    script = "import leitai_env, pettingzoo.test as it; it.api_test(leitai_env.aec_env('duel'), 20)"
    subprocess.run([sys.executable, "-W", "ignore", "-c", script], cwd=leitai.folder, check=True)


@pytest.mark.parametrize("language", ["rust", "python"])
def test_a_new_game_is_built_certified_played_and_published(leitai, language):
    services = start_services(leitai)
    leitai.variables |= SHARED
    lines = [
        line for block in blocks("docs/game-authors/guide.md", "sh") for line in block.splitlines()
    ]
    said = {}
    for line in filter(str.strip, lines):
        program, *words = shlex.split(line.replace("language rust", f"language {language}"))
        if program == "cd":
            leitai.folder /= words[0]
            if language == "python":
                edit(leitai.folder / "engine/game.py", "        wanted =", REACHES_FOR_FILES)
        else:
            words = [said["make"].strip() if word == "KEY" else word for word in words]
            said[words[1]] = leitai(*words, *(PATIENT if words[0] == "play" else ())).stdout
    assert "   1     0  greedy" in said["duel"]
    assert {line.split()[0] for line in said["check"].splitlines()[:-2]} == {"passed"}

    if language == "rust":
        rebuilt = leitai.json("cartridge", "build")
        assert f"The archive is now {rebuilt['sha256']}" in said["sign"]
        for step in (["test"], ["fmt", "--check"], ["clippy", "--", "-Dwarnings"]):
            leitai("cartridge", "cargo", step[0], "-p", "engine", *step[1:])
    else:
        own = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST")}
        subprocess.run([sys.executable, "-m", "pytest"], cwd=leitai.folder, env=own, check=True)

    thinks_ahead(leitai, language)
    keeps_to_legal_moves(leitai, language)
    can_be_learnt(leitai)

    # A player, who has only the archive, uses the operator's referee.
    archive, elsewhere = leitai.folder / "duel-0.1.0.tar.gz", leitai.folder.with_name("elsewhere")
    elsewhere.mkdir()
    with Leitai(elsewhere, **leitai.variables) as player:
        player.write("games.toml", f"[games.duel]\npath = {json.dumps(str(archive))}")
        [source] = blocks(leitai.folder / "rules.md", "python")
        bot = player.write("bot.py", source)
        report = player.json("play", "duel", bot, "greedy", *services.remote, "--seed", 1, *PATIENT)
        assert [seat["strikes"] for seat in report["seats"]] == [0, 0]
        assert player.json("verify", report["replay"])["ok"]
        player("view", report["replay"], "--html", "match.html", "--turn", 4)
    with chromium() as browser:
        page = browser.new_page()
        page.set_default_timeout(120_000)
        page.goto((elsewhere / "match.html").as_uri())
        wait_for_turn(page, 4)
        assert all(colors(page)[seat] for seat in SEAT_COLORS)


def test_a_missing_tool_is_named_with_how_to_get_it(leitai):
    leitai("new", "game", "duel")
    leitai.write("hide/sitecustomize.py", "import sys; sys.modules['rattler'] = None")
    told = leitai("cartridge", "build", "duel", code=2, PATH="", PYTHONPATH="hide").stderr
    assert all(words in told for words in ("`rustc`", "rustup target add", "[build]"))


def test_a_name_that_cannot_be_a_games_is_refused(leitai):
    for name in ("ants", "my game", "9lives"):
        assert "BAD_NAME" in leitai("new", "game", name, code=2).stderr
    assert list(leitai.folder.iterdir()) == []


def test_a_python_game_may_not_import_a_clock_or_entropy(leitai):
    leitai("new", "game", "duel", "--language", "python")
    edit(leitai.folder / "duel/engine/game.py", "from typing", "import random\nfrom typing")
    assert "game.py:4 imports" in leitai("cartridge", "build", "duel", code=2).stderr
