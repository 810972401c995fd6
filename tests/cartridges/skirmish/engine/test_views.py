"""Views against frames, which hide nothing."""

from itertools import pairwise

import pytest

from leitai_skirmish import UNITS
from tests.cartridges.skirmish.engine.melee import melee
from tests.cartridges.skirmish.engine.playing import PUBLIC, Match, basic_board, gap, trees


def _sees(view, thing):
    return any(gap(eye, thing) <= UNITS[eye["type"]].sight for eye in view["units"])


def _moments(seats):
    played = melee(seats)
    for views, frame in list(zip(played.views, played.frames, strict=True))[::10]:
        for seat, view in views.items():
            yield seat, view, frame


@pytest.mark.parametrize("seats", [2, 4])
def test_a_view_has_the_public_part_of_just_the_units_in_sight(seats):
    for seat, view, frame in _moments(seats):
        seen = [it for it in frame["units"] if _sees(view, it)]
        assert seen == [it for it in frame["units"] if seat in it["seenBy"]]
        seen.sort(key=lambda it: it["id"])
        seen = [{key: it[key] for key in PUBLIC & it.keys()} for it in seen]
        assert view["visibleEnemies"] == [it for it in seen if it.get("owner", seat) != seat]
        creeps = [it for it in view["neutrals"] if "hp" in it]
        assert creeps == [it for it in seen if "owner" not in it]


def test_a_view_has_every_mine_but_the_contents_of_only_those_in_sight():
    for _, view, frame in _moments(4):
        mines = [it for it in frame["sources"] if it["type"] == "ngol"]
        shown = [{k: v for k, v in it.items() if k != "gold" or _sees(view, it)} for it in mines]
        assert view["neutrals"][: len(mines)] == shown


@pytest.mark.parametrize("name", ["medium-2p", "round-3p"])
def test_the_first_view_alone_has_the_board_and_each_has_the_trees_in_sight(name):
    board = basic_board(name)
    match = Match(board)
    for seat, view in match.views.items():
        assert (view["terrain"], view["starts"]) == (board["terrain"], board["starts"])
        assert match.neutrals("tree", seat) == [it for it in trees(board) if _sees(view, it)] != []
    match.wait(1)
    assert match.views[0].keys() == {"race", "res", "units", "visibleEnemies", "neutrals", "errors"}


def test_an_id_keeps_its_unit_and_is_never_used_again():
    frames = melee(4).frames
    kinds = [{it["id"]: (it["type"], it.get("owner")) for it in each["units"]} for each in frames]
    ever = dict(kinds[0])
    for frame, (old, new) in zip(frames[1:], pairwise(kinds), strict=True):
        assert len(new) == len(frame["units"])
        assert not (new.keys() - old.keys()) & ever.keys()
        assert all(ever.setdefault(id_, kind) == kind for id_, kind in new.items())
    assert len(ever) > max(len(kinds[0]), len(kinds[-1])) + 3


def test_the_seed_changes_every_id():
    one, other = (Match(basic_board("small-2p"), seed=n).views[0]["units"] for n in (1, 2))
    assert not {it["id"] for it in one} & {it["id"] for it in other}
