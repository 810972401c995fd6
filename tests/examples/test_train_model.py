import json
import shlex
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pytest
from pyarrow.parquet import write_table

from examples import train_model
from leitai_core.models.adapters import Adapter
from leitai_core.models.manifest import read_manifest
from tests.support.command import PATIENT, ROOT
from tests.support.models import seated
from tests.support.pages import blocks


def follow_the_page(leitai):
    """Gives what its last command said."""
    (leitai.folder / "examples").symlink_to(ROOT / "examples")
    for line in "".join(blocks("docs/researchers/guide.md", "sh")).splitlines():
        program, *words = shlex.split(line)
        if program == "python":
            subprocess.run([sys.executable, *words], cwd=leitai.folder, check=True)
        else:
            plays = words[0] in ("tournament", "compare")
            said = leitai(*words, *(PATIENT if plays else ())).stdout
    return said


@pytest.mark.heavy
def test_the_pages_model_beats_random_and_is_given_what_it_was_trained_on(leitai, ants):
    assert follow_the_page(leitai).startswith("imitator is better than random")

    folder, cartridge = leitai.folder, ants.release.cartridge
    [board] = read_manifest(folder / "imitator/manifest.json", cartridge).inputs
    adapter = Adapter(board, cartridge.budgets.adapter_ops_max)
    turns = list(train_model.turns_in(folder / "greedy.parquet"))
    assert len(turns) > 500
    for view, trained_on, _ in turns:
        np.testing.assert_array_equal(
            adapter.build(json.loads(view)).array, trained_on, strict=True
        )

    # The convolutions are the network that was fitted, wherever a square wraps round the board.
    squares, moves = train_model.examples_in(folder / "greedy.parquet")
    network = train_model.train(squares[:1000], moves[:1000], epochs=1)
    (folder / "brief").mkdir()
    train_model.write_entry(train_model.as_onnx(network), folder / "brief")
    model = seated(folder / "brief", ants)
    played = [move for view, _, _ in turns[:100] for move in model.act(json.loads(view))]
    fitted = network.predict(train_model.flat(squares[: len(played)]))
    assert played == [train_model.MOVES[each] for each in fitted]


def exported(path, *actions, game="ants"):
    """Each action is on the same view, which has three ants."""
    view = {"size": [9, 9], "mine": [[0, 0], [1, 1], [2, 2]], "foes": [], "food": [], "hills": []}
    view |= {"water": {"rle": [0, 81]}, "vis": {"rle": [1, 81]}}
    row = {"game": game, "players": 2, "view": json.dumps(view)}
    write_table(pa.Table.from_pylist([row | {"action": each} for each in actions]), path)
    return path


@pytest.mark.parametrize(
    ("action", "moves"),
    [('["N"]', "N--"), ('["E","S","W","N"]', "ESW"), ('["n",[],"S"]', "--S"), ('"NES"', "---")],
)
def test_a_sloppy_teachers_action_is_learnt_as_the_game_takes_it(tmp_path, action, moves):
    _, made = train_model.examples_in(exported(tmp_path / "games", action, None))
    assert "".join(train_model.MOVES[each] for each in made) == moves


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("missing model", "a file that `leitai export` wrote"),
        ("text model", "a file that `leitai export` wrote"),
        ("table model", "a file that `leitai export` wrote"),
        ("ants text", "and then a folder"),
        ("skirmish model", "only 0 moves of Ants"),
        ("ants model --epochs 0", "1 or more"),
    ],
)
def test_bad_input_is_told_before_any_training(tmp_path, monkeypatch, capsys, arguments, words):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["train_model.py", *arguments.split()])
    (tmp_path / "text").write_text("no table")
    write_table(pa.table({"other": [1]}), "table")
    for game in ("ants", "skirmish"):
        exported(game, *["[]"] * 10, game=game)
    with pytest.raises(SystemExit):
        train_model.main()
    said = capsys.readouterr()
    assert (said.out, words in said.err) == ("", True), said.err


def test_a_turned_or_mirrored_move_still_leads_to_the_same_cell():
    middle, steps = train_model.REACH, [(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)]
    squares = np.zeros((5, 1, train_model.SIDE, train_model.SIDE))
    for move, (down, right) in enumerate(steps):
        squares[move, 0, middle + down, middle + right] = 1
    forms = list(train_model.symmetries(squares, np.arange(5)))
    assert len({tuple(moves) for _, moves in forms}) == 8
    for seen, moves in forms:
        np.testing.assert_array_equal(seen, squares[moves])
