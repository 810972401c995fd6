import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leitai_ants_boards import generate, import_map
from tests.cartridges.ants.sdk.matches import LocalMatch
from tests.support.command import PATIENT, ROOT

PUBLISHED = ROOT.parent / "shared/ants/classic-maps"


def as_map(board, owners=None):
    runs = board["water"]
    marks = [".%"[wet] for wet, run in zip(runs[::2], runs[1::2], strict=True) for _ in range(run)]
    cols, players = board["cols"], board["players"]
    for number, (row, col) in enumerate(board["hills"]):
        marks[row * cols + col] = str((owners or range(players))[number % players])
    return drawn(*("".join(marks[at : at + cols]) for at in range(0, len(marks), cols)), of=players)


def drawn(*rows, of=2):
    header = f"# A map\ncols {len(rows[0])}\nplayers {of}\nrows {len(rows)}\n"
    return header + "".join(f"m {row}\n" for row in rows)


@settings(max_examples=12)
@given(st.integers(0, 1000), st.integers(2, 5).flatmap(lambda n: st.permutations(range(n))))
def test_a_board_comes_back_from_its_map_however_the_seats_are_numbered(seed, owners):
    board = generate(seed=seed, players=len(owners), options={"hills": str(1 + seed % 2)})
    imported = import_map(as_map(board, owners), "back")
    assert imported["water"] == board["water"]
    assert sorted(imported["hills"]) == sorted(board["hills"])
    for g in LocalMatch(imported).seats:
        assert all(set(g.food) & set(g.within(hill, 77)) for hill in g.ants)


def test_ants_are_land_food_is_made_symmetric_and_sealed_land_is_flooded():
    board = import_map(
        drawn("A.a*.%..1b...%..", "....%.%.....%.%.", ".....%.......%..", "." * 16), "m"
    )
    assert board["hills"] == [[0, 0], [0, 8]]
    assert [0, 3] in board["food"]
    assert [0, 11] in board["food"]
    assert board["water"][4:10] == [0, 7, 1, 1, 0, 6]
    assert board["water"][10:12] == [1, 3]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (drawn("0%....%1", "........"), "only by mirror or rotation"),
        (drawn("0%......", "..%..%..", "......%1"), "only by mirror or rotation"),
        (drawn("0%%.1.%.", ".%......", "........"), "not symmetric"),
        (
            drawn(*["0%%.1%%.", ".%...%..", "........", "2%%.3%%.", ".%...%..", "." * 8], of=4),
            "more than one shift",
        ),
        (drawn("0.%.1.%."), "cannot be walked to"),
        (drawn("0...0..."), "Give each of 0 to 1 a hill"),
        (drawn("0...2..."), "Give each of 0 to 1 a hill"),
        (drawn("0...1...", "..."), "line 6 has 3 cells"),
        (drawn("0.x.1..."), "line 5 has 'x'"),
        (drawn("0...1...") + "m ........", "2 `m` lines"),
        (drawn("0...1...") + "rows 2", "second value"),
        (drawn("0...1...").replace("cols 8", "cols 999"), "`cols` 1 to 256"),
        ('{"id": "a board"}', "line 1 begins"),
        ("", "no `players` line"),
    ],
)
def test_a_map_that_cannot_be_used_is_refused_with_the_reason(text, why):
    with pytest.raises(ValueError, match=why):
        import_map(text, "m")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["ours", "cell_maze_p03_26", "maze_p04_29", "random_walk_p02_54"])
def test_a_map_imports_and_plays_however_it_was_saved(leitai, name):
    if name != "ours" and not PUBLISHED.is_dir():
        pytest.skip("the published maps are not here")
    path = PUBLISHED / f"{name}.map"
    text = as_map(generate(seed=1, players=2)) if name == "ours" else path.read_text()
    leitai.write("clean/a map.map", text)
    saved = text.replace("rows", "\nROWS\t").replace("\n", " \r\n")
    (leitai.folder / "a map.MAP").write_text(saved, encoding="utf-8-sig")

    leitai("board", "import", "ants", "clean/a map.map", "-o", "board.json")
    report = leitai.json("play", "ants", "--board", "a map.MAP", "--max-turns", 5, *PATIENT)
    assert leitai.replay(report)["map"] == json.loads((leitai.folder / "board.json").read_text())
    assert report["turns"] == 5
