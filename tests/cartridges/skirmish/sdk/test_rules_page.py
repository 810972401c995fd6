import json
import re

import pytest

import leitai_skirmish
from leitai import Game
from tests.cartridges.skirmish.sdk.matches import SKIRMISH, LocalMatch, load_bot

PAGE = (SKIRMISH / "rules.md").read_text(encoding="utf-8")


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.slow
def test_the_first_bot_knocks_an_idle_seat_out(tmp_path):
    [source] = examples("python")
    (tmp_path / "bot.py").write_text(source, encoding="utf-8")
    match = LocalMatch()
    for _ in match.ticks(load_bot(tmp_path / "bot.py")):
        assert match.seats[0].errors == []
    assert (match.result()["ranks"], match.result()["reason"]) == ([1, 2], "last_standing")


def test_the_example_view_has_the_keys_of_a_real_one():
    match = LocalMatch()
    match.step()
    assert json.loads(examples("json")[0]).keys() == match.seats[0].view.keys()


def test_the_reference_names_the_whole_helper_and_nothing_else():
    g = LocalMatch().seats[0]
    own = {name for name in dir(g) if not name.startswith("_")} - set(dir(Game(g.match)))
    commands = set(re.findall(r"(?m)^\| `([a-z]+)` \| `unit`", PAGE))
    assert set(re.findall(r"`g\.(\w+)", PAGE)) - {"refused"} | commands == own
    helper = PAGE[PAGE.index("## The Python helper") :]
    assert [name for name in leitai_skirmish.__all__ if not re.search(rf"\b{name}\b", helper)] == []


def test_every_link_works_from_the_release_too():
    for to in re.findall(r"\]\(([^#)]+)", PAGE):
        assert "/" not in to
        assert (SKIRMISH / "dist" / to).exists()
