import gzip
import json
import re

import pytest

from leitai_core.local.catalogue import all_games


@pytest.mark.slow
@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
def test_each_tutorial_is_a_sound_match_on_the_engine_that_its_page_names(leitai, game):
    page = game.release.files["rules.md"].decode()
    listed = re.findall(rf"`leitai view {game.name}:(\w+).*` \| \d \| \d+ to (\d+) \|", page)
    assert len(listed) == len(list(game.folder.glob("tutorials/*"))) > 1
    for name, last in listed:
        replay = json.loads(gzip.decompress(game.release.files[f"tutorials/{name}.json.gz"]))
        assert replay["engine_digest"] == game.release.engine_digest, (
            "run python -m tools.tutorials"
        )
        assert replay["engine_digest"] in page
        assert replay["turns"] >= int(last)
        assert not any(seat["forfeit"] or seat["strikes"] for seat in replay["seats"])
        assert leitai.json("verify", f"{game.name}:{name}")["ok"]
