import json
import shlex
import subprocess
import sys

import numpy as np
import pytest

from examples import train_model
from leitai_runner.models.adapters import Adapter
from leitai_runner.models.manifest import read_manifest
from leitai_runner.models.model import Model
from tests.support.command import PATIENT, ROOT
from tests.support.pages import blocks


def follow_the_page(leitai):
    """Gives what its last command said."""
    (leitai.folder / "examples").symlink_to(ROOT / "examples")
    for line in "".join(blocks("docs/training.md", "sh")).splitlines():
        program, *words = shlex.split(line)
        if program == "python":
            subprocess.run([sys.executable, *words], cwd=leitai.folder, check=True)
        else:
            plays = words[0] in ("tournament", "compare")
            said = leitai(*words, *(PATIENT if plays else ())).stdout
    return said


@pytest.mark.slow
def test_the_pages_model_beats_random_and_is_given_what_it_was_trained_on(leitai, ants):
    assert follow_the_page(leitai).startswith("imitator is better than random")

    folder, cartridge = leitai.folder, ants.release.cartridge
    [board] = read_manifest(folder / "imitator/manifest.json").inputs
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
    train_model.write_entry(train_model.as_onnx(network), folder / "brief")
    model = Model(folder / "brief", cartridge)
    played = [move for view, _, _ in turns[:100] for move in model.act(json.loads(view))]
    fitted = network.predict(train_model.flat(squares[: len(played)]))
    assert played == [train_model.MOVES[each] for each in fitted]


def test_a_turned_or_mirrored_move_still_leads_to_the_same_cell():
    middle, steps = train_model.REACH, [(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)]
    squares = np.zeros((5, 1, train_model.SIDE, train_model.SIDE))
    for move, (down, right) in enumerate(steps):
        squares[move, 0, middle + down, middle + right] = 1
    forms = list(train_model.symmetries(squares, np.arange(5)))
    assert len({tuple(moves) for _, moves in forms}) == 8
    for seen, moves in forms:
        np.testing.assert_array_equal(seen, squares[moves])
