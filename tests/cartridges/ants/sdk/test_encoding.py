import base64
import json

import datalogic_py
import numpy as np
import pytest

from leitai_ants.encoding import ADAPTER, MOVES, PLANES, Encoding
from tests.cartridges.ants.sdk.matches import ANTS

CASES = json.loads((ANTS / "dist/reference/observations.json").read_bytes())["cases"]
VIEW = {
    "size": [3, 4],
    "mine": [[0, 0], [2, 1]],
    "foes": [[1, 3, 2]],
    "food": [[0, 3]],
    "hills": [[0, 0, 0], [1, 2, 3]],
    "water": {"rle": [0, 8, 1, 1, 0, 3]},
    "vis": {"rle": [1, 11, 0, 1]},
}


def encode(*views):
    return Encoding(players=4, rows=3, cols=4).encode(views)


def test_each_plane_holds_what_it_is_named_for():
    [planes] = encode(VIEW)[0]["observation"]
    assert planes.dtype == np.int8
    cells = {name: np.argwhere(it == 1).tolist() for name, it in zip(PLANES, planes, strict=True)}
    assert len(cells.pop("visible")) == 11
    assert cells == {
        "mine": [[0, 0], [2, 1]],
        "foes": [[1, 3]],
        "food": [[0, 3]],
        "my_hills": [[0, 0]],
        "enemy_hills": [[1, 2]],
        "water": [[2, 0]],
    }


def test_the_mask_bars_water_and_food_across_the_edges_and_empty_cells_only_stay():
    [mask] = encode(VIEW)[0]["action_mask"]
    allowed = {
        (row, col): "".join(np.array(MOVES)[mask[:, row, col] == 1])
        for row, col in np.ndindex(3, 4)
    }
    assert (allowed.pop((0, 0)), allowed.pop((2, 1))) == ("ES-", "NES-")
    assert set(allowed.values()) == {"-"}


def test_choices_are_read_at_each_views_ants():
    _, decode = encode(VIEW | {"mine": []}, json.dumps(VIEW), json.dumps(VIEW).encode())
    choices = np.zeros((3, 3, 4), int)
    choices[1, 0, 0], choices[1, 2, 1], choices[2, 2, 1] = 1, 4, 3
    assert decode(choices) == [[], ["E", "-"], ["N", "W"]]
    with pytest.raises(ValueError, match=r"shape \(3, 3, 4\), not \(3, 4\)"):
        decode(choices[0])


def test_a_view_of_another_board_is_refused():
    with pytest.raises(ValueError, match=r"size \(4, 3\)"):
        encode(VIEW | {"size": [4, 3]})


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["board"])
def test_the_adapter_builds_the_very_same_planes(case):
    views = [each["view"] for each in case["views"]]
    rows, cols = views[0]["size"]
    arrays, _ = Encoding(players=2, rows=rows, cols=cols).encode(views)
    rule = datalogic_py.Engine().compile(ADAPTER)
    for view, planes in zip(views, arrays["observation"], strict=True):
        tensor = json.loads(rule.evaluate_metered(view, budget=1_000_000)[0])["tensor"]
        assert (tensor["dtype"], tensor["shape"]) == ("i8", [1, 7, rows, cols])
        assert base64.b64decode(tensor["data"]) == planes.tobytes()
