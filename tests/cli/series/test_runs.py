import sys

import pytest
from msgspec.structs import replace

from leitai_cli.series.compare.settings import ComparisonSettings
from leitai_cli.series.records import BotResult, GameRecord
from leitai_cli.series.run_folder import NewRun, existing_run
from leitai_cli.series.snapshots import MARKER
from leitai_core.errors import LeitaiError
from leitai_runner.bots.program import find_program
from tests.support.command import wait_until

TERMS = ComparisonSettings(
    release_digest="sha256:",
    bots=["bot.py"],
    boards=[],
    limits={},
    seed=None,
    sprt=None,
    most_games=20,
)
GAME = GameRecord(
    0, "board", "board", "start", "digest", 2, [BotResult(0, 1, 1), BotResult(1, 0, 2)]
)


@pytest.fixture
def start(leitai, ants, monkeypatch):
    """As a command with no --out does. The run before it was stopped after one game."""
    monkeypatch.chdir(leitai.folder)

    def start(settings=TERMS, bot="bot.py"):
        program = find_program(bot, ants.release.cartridge, ants.folder)
        with NewRun("ants", settings, None) as new:
            new.add(program)
            return new.start()

    leitai.bot("bot.py")
    leitai.write("helper.py", "")
    leitai.write("weights", "first")
    start.first = start()
    with start.first.locked():
        start.first.add(GAME)
    return start


def test_the_same_bots_and_terms_take_up_the_run_with_its_seed(start, leitai):
    leitai.write("notes.txt", "not part of the bot")
    again = start()
    with again.locked():
        assert (again.plan.seed, again.played) == (start.first.plan.seed, {(0, 1): GAME})
    assert [each.name for each in (leitai.folder / "comparisons").iterdir()] == [again.folder.name]


def test_a_bot_with_seat_options_is_taken_up_too(start, leitai):
    leitai.write("bot.toml", 'run = "bot.py"\nseat_options = { race = "orc", handicap = 50 }')
    assert start(bot=".").folder == start(bot=".").folder


def test_an_edit_starts_afresh_and_undoing_it_goes_back(start, leitai):
    leitai.write("helper.py", "EDITED = True")
    assert start().folder != start.first.folder
    leitai.write("helper.py", "")
    assert start().folder == start.first.folder


def test_a_change_to_a_file_that_was_only_linked_starts_afresh_and_says_why(start, leitai, capsys):
    weights, began = leitai.folder / "weights", (start.first.folder / MARKER).stat().st_mtime_ns
    wait_until(lambda: weights.write_text("trained further") and weights.stat().st_ctime_ns > began)
    assert start().folder != start.first.folder
    said = capsys.readouterr().err
    assert "weights has changed" in said
    assert f"--out {start.first.folder}" in said


@pytest.mark.parametrize(
    ("bot", "is_fixed"),
    [("idle", True), ("greedy", True), (f"stdio:{sys.executable} -m my_bot", False)],
    ids=["idle", "greedy", "module"],
)
def test_a_bot_with_nothing_to_copy_is_taken_up_only_if_built_in(start, capsys, bot, is_fixed):
    first, second = start(bot=bot), start(bot=bot)
    assert (first.folder == second.folder) == is_fixed
    assert ("Do not edit it" in capsys.readouterr().err) != is_fixed


def test_other_terms_or_a_finished_run_start_afresh(start):
    assert start(replace(TERMS, most_games=40)).folder != start.first.folder
    start.first.finish()
    assert start().folder != start.first.folder


def test_after_an_upgrade_the_remedy_is_not_to_repeat_the_command(start):
    with pytest.raises(LeitaiError, match="another release of it"):
        existing_run(start.first.folder, replace(TERMS, release_digest="sha256:newer"))


def test_a_run_that_was_moved_or_damaged_says_so(start, tmp_path):
    moved = start.first.folder.rename(tmp_path / "moved")
    with pytest.raises(LeitaiError, match="RUN_MOVED"):
        existing_run(moved, TERMS)
    folder = moved.rename(start.first.folder)
    (folder / "games.jsonl").write_text("nonsense\n")
    with pytest.raises(LeitaiError, match="RUN_DAMAGED"), existing_run(folder, TERMS).locked():
        pass
