import json
import runpy

import pytest

from leitai_kit import Error, invoke
from tests.support.command import ROOT

Discs = runpy.run_path(str(ROOT / "cartridges/templates/python/engine/game.py"))["Discs"]
START = json.dumps(
    {"seeds": [1], "map": {"id": "b", "players": 2, "rows": 3, "cols": 3, "line": 3}}
)


@pytest.mark.parametrize(
    ("fault", "says"),
    [
        (lambda: json.loads("{"), r"JSONDecodeError.* in test_python_kit.py, line \d+"),
        (lambda: exec("raise SystemExit"), "SystemExit"),
        (lambda: lambda: "cannot be packed", "in what the game returned or keeps"),
    ],
)
def test_a_crash_is_traced_to_the_games_own_line(fault, says):
    class Faulty(Discs):
        @classmethod
        def worldgen(cls, board, options, random):
            return fault()

    with pytest.raises(Error, match=f"{says}.*GAME_CRASHED") as caught:
        invoke(Faulty, f"{Discs.NAME}.worldgen", START)
    assert caught.value.is_internal
