import numpy as np
import pytest

from leitai_skirmish import RULES
from leitai_skirmish.encoding import CHOICES, COLUMNS, Encoding
from tests.cartridges.skirmish.sdk.matches import LocalMatch, basic_board

ENCODING = Encoding(players=2, rows=64, cols=64)


def column(arrays, table, name):
    return arrays[table][0, :, COLUMNS[table].index(name)]


def test_every_seat_of_a_fair_board_starts_with_the_same_arrays():
    views = [g.view for g in LocalMatch(basic_board("basic-large-4p")).seats]
    arrays, _ = ENCODING.encode(views, [{} for _ in views])
    assert column(arrays, "units", "worker").sum() == 5
    for name, rows in arrays.items():
        for row in rows:
            np.testing.assert_allclose(row, rows[0], atol=1e-6, err_msg=name)


def test_a_later_view_needs_the_memory_of_the_first():
    match = LocalMatch()
    match.step()
    with pytest.raises(ValueError, match="tick 0 has the terrain"):
        ENCODING.encode([match.seats[0].view], [{}])


def test_no_choice_that_the_mask_allows_is_refused():
    match, memories, random = LocalMatch(), [{}, {}], np.random.default_rng(1)
    given = set()
    for _ in range(200):
        arrays, decode = ENCODING.encode([g.view for g in match.seats], memories)
        choices = (random.random(arrays["action_mask"].shape) * arrays["action_mask"]).argmax(1)
        for g, action in zip(match.seats, decode(choices), strict=True):
            g.act(action)
            given |= {order["do"] for order in action}
        match.step()
        assert [error for g in match.seats for error in g.errors if error.place is not None] == []
    assert given >= {"move", "attack", "stop", "hold", "gather", "build", "train", "cancel"}


def wishes(arrays):
    """Mine, house and train an army, and attack with it: for each row, what it would best do."""
    own = {name: column(arrays, "units", name) for name in COLUMNS["units"]}
    *_, used, most, _ = arrays["status"][0]
    is_building = own["build"].any() or own["unfinished"].any()
    wanted = "food" if own["barracks"].any() else "barracks"
    for row in range(int(own["present"].sum())):
        if own["barracks"][row] and not own["queue"][row]:
            yield ["train_melee"]
        elif own["melee"][row] and own["idle"][row] and own["melee"].sum() >= 4:
            yield ["attack_0"] if column(arrays, "targets", "hall")[0] else ["advance_start_1"]
        elif own["worker"][row]:
            may_build = row == 1 and not is_building and (wanted != "food" or used + 0.05 > most)
            yield [f"build_{wanted}"] * bool(may_build) + ["gather_0"] * int(own["idle"][row])
        else:
            yield []


@pytest.mark.slow
def test_the_choices_are_enough_to_win():
    match, memory = LocalMatch(max_turns=4000), {}
    while match.asked:
        arrays, decode = ENCODING.encode([match.seats[0].view], [memory])
        [mask], choices = arrays["action_mask"], np.zeros((1, len(arrays["units"][0])), int)
        for row, names in enumerate(wishes(arrays)):
            numbers = [CHOICES.index(name) for name in names]
            choices[0, row] = next((each for each in numbers if mask[each, row]), 0)
        match.seats[0].act(decode(choices)[0])
        for _ in range(10):
            if match.asked:
                match.step()
    assert (match.result()["ranks"], match.result()["reason"]) == ([1, 2], "last_standing")


def test_the_picture_shows_each_seat_s_hall_where_it_stands_on_the_board():
    board = basic_board("basic-round-3p")
    views = [g.view for g in LocalMatch(board).seats]
    encoding = Encoding(players=3, rows=board["rows"], cols=board["cols"])
    arrays, _ = encoding.encode(views, [{} for _ in views])

    def at_starts(image):
        pixels = len(image) / (board["cols"] * RULES.cell)
        places = [[round(len(image) / 2 + at[axis] * pixels) for axis in "yx"] for at in starts]
        return [tuple(image[row, col]) for row, col in places]

    starts, whole = board["starts"], encoding.picture(arrays, seat=0)
    for array in arrays.values():
        array[0] = 0
    lacking = encoding.picture(arrays, seat=1)
    assert (whole.shape, whole.dtype) == ((512, 512, 3), np.uint8)
    assert len({*at_starts(whole), at_starts(lacking)[0]}) == 4
    assert at_starts(lacking)[1:] == at_starts(whole)[1:]
    # The ground now comes from seat 1's arrays, turned back.
    assert (whole == lacking).all(axis=2).mean() > 0.93
