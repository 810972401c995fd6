import json

import pytest

from tests.support.command import PATIENT, ROOT


def test_games_and_boards_are_listed(leitai, ants):
    [game] = [each for each in leitai.json("games") if each["game"] == "ants"]
    assert game["bots"] == ["expert", "greedy", "idle", "random"]
    assert game["engine_digest"] == ants.release.engine_digest
    boards = leitai.json("boards", "ants")
    assert [each["players"] for each in boards] == [2, 3, 4, 6, 8]
    assert "basic-xlarge-8p" in leitai("boards", "Ants").stdout
    assert "expert, greedy, idle, random" in leitai("games").stdout


def test_exported_boards_pass_the_check_and_edits_are_not_overwritten(leitai):
    leitai("boards", "ants", "--export", "my boards")
    files = sorted((leitai.folder / "my boards").iterdir())
    verdicts = leitai.json("board", "check", "ants", *files)
    assert [(each["ok"], each["warnings"]) for each in verdicts] == [(True, [])] * 5
    files[0].write_text("my edit")
    assert "differs" in leitai("boards", "ants", "--export", "my boards", code=2).stderr
    assert files[0].read_text() == "my edit"


def test_every_file_gets_its_own_verdict(leitai, ants):
    board = json.loads(ants.release.board(ants.release.cartridge.maps[0]))
    contents = {
        "windows.json": b"\xef\xbb\xbf"
        + json.dumps(board, indent=1).replace("\n", "\r\n").encode(),
        "utf16.json": json.dumps(board).encode("utf-16"),
        "comma.json": b'{\n"id": "a",\n}',
        "nan.json": json.dumps(board | {"extra": float("nan")}).encode(),
        "deep.json": b"[" * 100_000,
        "list.json": b"[]",
        "lopsided.json": json.dumps(board | {"symmetry": {"dr": 1, "dc": 0}}).encode(),
    }
    for name, data in contents.items():
        (leitai.folder / name).write_bytes(data)
    verdicts = leitai.json("board", "check", "ants", *contents, code=1)
    assert [each["code"] for each in verdicts] == [
        *(None, "FILE_NOT_UTF8", "BAD_BOARD", "BAD_BOARD", "BAD_BOARD", "BAD_BOARD"),
        "MAP_NOT_SYMMETRIC",
    ]
    assert "line" in verdicts[2]["message"]
    assert "MAP_NOT_SYMMETRIC" in leitai("play", "ants", "--board", "lopsided.json", code=2).stderr


def test_a_generated_board_repeats_with_its_seed_and_plays_with_a_warning(leitai):
    generate = ("board", "generate", "ants", "--rows", 130, "--cols", 40, "--seed", 4)
    leitai(*generate, "--option", "hills=2", "-o", "tall.json")
    board = json.loads((leitai.folder / "tall.json").read_text())
    assert board == json.loads(leitai(*generate, "--option", "hills=2", cold=True).stdout)
    assert (board["rows"], board["cols"], len(board["hills"])) == (130, 40, 4)
    done = leitai(
        "play", "ants", "idle", "idle", "--board", "tall.json", "--max-turns", 2, *PATIENT
    )
    assert "130 rows; a season takes 24 to 124" in done.stderr


@pytest.mark.parametrize(
    ("options", "code"),
    [(["--option", "hills"], "BAD_OPTION"), (["--players", 99], "CANNOT_GENERATE")],
)
def test_a_board_that_cannot_be_generated_is_bad_input(leitai, options, code):
    assert code in leitai("board", "generate", "ants", *options, code=2).stderr


def test_a_board_published_for_tinybrains_plays(leitai):
    board = ROOT.parent / "shared/ants/boards/tinybrains-tiny-2p.json"
    if not board.exists():
        pytest.skip("the board is not ours to ship")
    report = leitai.json("play", "ants", "greedy", "idle", "--board", board, "--seed", 1, *PATIENT)
    assert report["ranks"] == [1, 2]


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('[games.ants]\npath = "."', "already is a game named ants"),
        ("[games.mine]\nfolder = 1", "unknown field `folder`"),
        ('[games.mine]\npath = "C:\\games"', "line 2"),
        ('[games.mine]\npath = "lost"', "lost. Correct it in"),
    ],
)
def test_a_mistake_in_games_toml_is_named(leitai, text, says):
    leitai.write("games.toml", text)
    assert says in leitai("games", code=2).stderr
