"""Exports real matches, and reads them back with python-chess."""

import io
import json
import sys

import chess.pgn
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leitai_chess.pgn import export_game
from leitai_cli.view.export import convert
from leitai_core.errors import LeitaiError
from tests.support.command import Leitai

pytestmark = pytest.mark.slow

CLOCK = "--time-control", "600+0.5", "--startup-ms", 120_000
FEN = "1r4kr/pppppppp/8/8/8/8/PPPPPPPP/1R4KR b HBhb - 0 7"


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A comparison, a Chess960 game, and a fork of it in which White makes an illegal move."""
    with Leitai(tmp_path_factory.mktemp("played")) as leitai:
        board = {"id": "b", "players": 2, "fen": FEN, "chess960": True, "moves": ["g8h8"]}
        leitai.write("b.json", json.dumps(board))
        cheat = leitai.bot("cheat.py", 'g.act(g.view["legal"][0] if g.tick < 6 else "a1a1")')
        short = "--board", "b.json", "--max-turns", 8, "--seed", 1, *CLOCK
        leitai("play", "chess", "random", "random", *short, "--replay", "first.json")
        fork = "--from", "first.json", "--turn", 4, "--replay", "fork.json"
        leitai("play", "chess", cheat, "random", *fork)
        series = "--games", 2, "--seed", 1, "--jobs", 1, "--keep-replays", "--out", "run"
        leitai("compare", "chess", "random", "random", "--board", "standard", *series, *CLOCK)
        yield leitai


def read(text):
    file = io.StringIO(text)
    games = list(iter(lambda: chess.pgn.read_game(file), None))
    assert [game.errors for game in games] == [[]] * len(games)
    return games


async def export(out, *names, bots=()):
    await convert.export(convert.expand_folders([*map(str, names)]), bots, out, lambda done: None)
    return read(out.read_text())


def test_a_comparisons_games_are_read_back_without_the_extra(played, tmp_path):
    without = "import sys; sys.modules['pyarrow'] = None; import leitai_cli.__main__"
    with Leitai(tmp_path, (sys.executable, "-c", without)) as leitai:
        leitai("export", played.folder / "run", "-o", "games.PGN")
    text = (tmp_path / "games.PGN").read_text()
    files = sorted((played.folder / "run/replays").iterdir())
    assert len(files) == 2
    for game, file in zip(read(text), files, strict=True):
        replay = json.loads(convert.find_replay(str(file)))
        turns = [turn for turns in replay["ticks"] for turn in turns if turn]
        nodes = [node for node in game.mainline() if node.comments != ["book"]]
        assert [node.uci() for node in nodes] == [turn["action"] for turn in turns]
        assert game.headers["Result"] == game.end().board().result(claim_draw=True)
        assert (game.headers["TimeControl"], game.headers["Termination"]) == ("600+0.5", "normal")
        spent = sum(turn["time_us"] for turn in turns[:3:2]) / 1e6
        assert nodes[2].clock() == pytest.approx(601 - spent, abs=0.002)
    roster = ["Event", "Site", "Date", "Round", "White", "Black", "Result"]
    assert [line[1:].split()[0] for line in text.splitlines()[:7]] == roster
    assert max(map(len, text.splitlines())) < 80


async def test_a_chess960_game_starts_from_its_position(played, tmp_path):
    [game] = await export(tmp_path / "a.pgn", played.folder / "first.json")
    tags = [game.headers[name] for name in ("Variant", "SetUp", "Termination", "Result")]
    assert tags == ["Chess960", "1", "adjudication", "1/2-1/2"]
    assert game.board().shredder_fen() == FEN
    assert "\n\n7... O-O {book} 8. " in (tmp_path / "a.pgn").read_text()
    assert len(list(game.mainline())) == 9


async def test_a_fork_and_a_forfeit_are_told(played, tmp_path):
    both = played.folder / "first.json", played.folder / "fork.json"
    [game] = await export(tmp_path / "a.pgn", *both, bots=["cheat"])
    tags = [game.headers[name] for name in ("White", "Result", "Termination")]
    assert tags == ["cheat", "0-1", "rules infraction"]
    comments = [" ".join(" ".join(node.comments).split()) for node in game.mainline()]
    assert len(comments) == 7
    assert "Forked here. Until now random was White" in comments[4]
    assert comments[-1].endswith("White made an illegal move")


async def test_only_an_export_is_replaced(played, tmp_path):
    out, replay = tmp_path / "a.pgn", played.folder / "first.json"
    for _ in range(2):
        assert len(await export(out, replay)) == 1
    out.write_text(mine := '[Event "Mine"]\n\n1. e4 *\n')
    with pytest.raises(LeitaiError, match="FILE_EXISTS"):
        await export(out, replay)
    assert out.read_text() == mine


async def test_an_altered_replay_and_another_games_are_refused(played, tmp_path):
    text = (played.folder / "first.json").read_text()
    (tmp_path / "a.json").write_text(text.replace('"name":"random"', '"name":"mine"'))
    with pytest.raises(LeitaiError, match="REPLAY_CHANGED"):
        await export(tmp_path / "a.pgn", tmp_path / "a.json")
    with pytest.raises(LeitaiError, match=r"of skirmish, and \.pgn is a format of chess"):
        await export(tmp_path / "a.pgn", "skirmish:economy")
    assert not (tmp_path / "a.pgn").exists()


@settings(max_examples=50)
@given(st.text(st.sampled_from('"\\{}[]%;\n\r\0 aé1.'), max_size=100))
def test_no_name_breaks_a_game(played, name):
    replay = json.loads((played.folder / "fork.json").read_text())
    replay["seats"][0]["name"] = replay["forks"][0]["seats"][0]["name"] = name
    first = {"start": chess.STARTING_FEN, "opening": [], "chess960": False}
    moves = ["e4", "e5", "Nf3", "Nc6", "Bb5"]
    text = export_game(replay, [first, *({"san": san} for san in moves)], [[0, 0]] * 5)
    [game] = read(text)
    assert [node.san() for node in game.mainline()] == moves
    escaped = name.translate(
        str.maketrans({"\\": "\\\\", '"': '\\"'} | dict.fromkeys("\n\r\0", " "))
    )
    assert text.splitlines()[4] == f'[White "{escaped}"]'
