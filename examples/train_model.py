"""Trains a small network to play Ants as a recorded bot did, and writes it as a model entry.

Each ant looks at a square of the board around it, and a network of two layers picks its move. In
the model that is two convolutions, so one call moves every ant, on a board of any size.
"""

import argparse
import json
from collections.abc import Iterator
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from pyarrow import ArrowInvalid
from pyarrow.parquet import ParquetFile
from sklearn.neural_network import MLPClassifier

from leitai_ants.encoding import ADAPTER, MOVES, PLANES, Encoding

REACH = 7
SIDE = 2 * REACH + 1
HIDDEN = 64
BATCH = 2048
HELD_BACK_ONE_IN = 20
# What each move becomes when the board is turned a quarter to the left, or mirrored.
TURNED = np.array([MOVES.index(move) for move in "WNES-"])
MIRRORED = np.array([MOVES.index(move) for move in "NWSE-"])

Array = NDArray[Any]


def turns_in(export: Path) -> Iterator[tuple[str, Array, Any]]:
    """Each view of Ants, its planes as `ADAPTER` will build them, and the action that was taken."""
    for batch in ParquetFile(export).iter_batches(columns=["game", "players", "view", "action"]):
        for row in batch.to_pylist():
            if row["game"] == "ants" and row["action"]:
                rows, cols = json.loads(row["view"])["size"]
                encoding = Encoding(players=row["players"], rows=rows, cols=cols)
                arrays, _ = encoding.encode([row["view"]])
                yield row["view"], arrays["observation"], json.loads(row["action"])


def examples_in(export: Path) -> tuple[Array, Array]:
    """For each ant on each tick: the square around it, and its move."""
    squares, moves = [], []
    for _, [planes], action in turns_in(export):
        wrapped = np.pad(planes, [(0, 0), (REACH, REACH), (REACH, REACH)], mode="wrap")
        ants = np.argwhere(planes[PLANES.index("mine")])
        # As in the game, an ant stays unless it is given one of the moves.
        given = chain(action if isinstance(action, list) else [], repeat("-"))
        for (row, col), move in zip(ants, given, strict=False):
            squares.append(wrapped[:, row : row + SIDE, col : col + SIDE])
            moves.append(MOVES.index(move if move in MOVES else "-"))
    return np.array(squares), np.array(moves)


def symmetries(squares: Array, moves: Array) -> Iterator[tuple[Array, Array]]:
    """The rules favour no direction, so each example stands for eight."""
    for _ in range(4):
        squares, moves = np.rot90(squares, axes=(2, 3)), TURNED[moves]
        yield squares, moves
        yield squares[..., ::-1], MIRRORED[moves]


def flat(squares: Array) -> Array:
    return squares.reshape(len(squares), -1).astype(np.float32)


def train(squares: Array, moves: Array, epochs: int) -> MLPClassifier:
    network, dice = MLPClassifier([HIDDEN], alpha=0.01, random_state=0), np.random.default_rng(0)
    # The last games are held back, to show what it has learnt and not merely remembers.
    known = len(moves) - len(moves) // HELD_BACK_ONE_IN
    for epoch in range(1, epochs + 1):
        for batch in np.array_split(dice.permutation(known), 1 + known * 8 // BATCH):
            seen, made = zip(*symmetries(squares[batch], moves[batch]), strict=True)
            network.partial_fit(flat(np.concat(seen)), np.concat(made), classes=range(len(MOVES)))
        agreement = network.score(flat(squares[known:]), moves[known:])
        print(f"epoch {epoch}: the same move as the teacher, {agreement:.0%} of the time")
    return network


def as_onnx(network: MLPClassifier) -> onnx.ModelProto:
    model = onnx.parser.parse_model(f"""
        <ir_version: 9, opset_import: ["" : 19]>
        imitator (int8[1, {len(PLANES)}, H, W] board) => (float[1, {len(MOVES)}, H, W] policy)
        <int64[8] margins = {{0, 0, {REACH}, {REACH}, 0, 0, {REACH}, {REACH}}}>
        {{
            planes = Cast <to = {onnx.TensorProto.FLOAT}> (board)
            wrapped = Pad <mode = "wrap"> (planes, margins)
            sums = Conv (wrapped, first_weights, first_biases)
            hidden = Relu (sums)
            policy = Conv (hidden, second_weights, second_biases)
        }}
    """)
    weights = {
        "first_weights": network.coefs_[0].T.reshape(HIDDEN, len(PLANES), SIDE, SIDE),
        "first_biases": network.intercepts_[0],
        "second_weights": network.coefs_[1].T.reshape(len(MOVES), HIDDEN, 1, 1),
        "second_biases": network.intercepts_[1],
    }
    for name, values in weights.items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(values, name))
    return model


def write_entry(model: onnx.ModelProto, folder: Path) -> None:
    board = {"name": "board", "dtype": "i8", "shape": [1, len(PLANES), "H", "W"]}
    manifest = {
        "abi": "orion:model@1.0.0",
        "name": "example.imitator",
        "version": "1",
        "format": "onnx",
        "inputs": [{**board, "adapter": ADAPTER}],
        "outputs": [{"name": "policy", "dtype": "f32", "shape": [1, len(MOVES), "H", "W"]}],
        "probe_dims": {"H": 128, "W": 128},
    }
    onnx.save(model, folder / "model.onnx")
    (folder / "manifest.json").write_text(json.dumps(manifest, indent=1) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("export", type=Path, help="what `leitai export` wrote")
    parser.add_argument("folder", type=Path, help="where the model entry goes")
    parser.add_argument("--epochs", type=int, default=4, help="passes over the moves")
    given = parser.parse_args()
    if given.epochs < 1:
        parser.error("--epochs must be 1 or more.")
    try:
        squares, moves = examples_in(given.export)
        given.folder.mkdir(parents=True, exist_ok=True)
    except (OSError, KeyError, ArrowInvalid) as error:
        parser.error(f"Name a file that `leitai export` wrote, and then a folder. {error}")
    if len(moves) < HELD_BACK_ONE_IN:
        parser.error(f"{given.export} has only {len(moves)} moves of Ants. Export more games.")
    print(f"Learning from {len(moves):,} moves.")
    write_entry(as_onnx(train(squares, moves, given.epochs)), given.folder)
    print(f"Wrote {given.folder}.")


if __name__ == "__main__":
    main()
