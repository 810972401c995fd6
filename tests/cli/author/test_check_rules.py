"""`leitai check` judges a bot's actions by the game's rules."""

import pytest

from tests.support.command import PATIENT

OWN_HALL = 'g.view["units"][0]["id"]'
FOOTMAN = f'{{"do": "train", "unit": {OWN_HALL}, "code": "nonsense"}}'
STOP = '{"do": "stop", "unit": g.view["units"][-1]["id"]}'


def by_code(report, kind):
    return {each["code"]: each for each in report[kind]}


@pytest.mark.parametrize(
    ("action", "code", "says"),
    [
        ('"e2e4"', "ILLEGAL_MOVE", 'It played "e2e4", and the legal moves were "'),
        ("None", "NO_MOVE", "It made no move"),
    ],
)
def test_a_move_that_would_lose_is_a_fault(leitai, action, code, says):
    report = leitai.json("check", "chess", leitai.bot("b.py", f"g.act({action})"), *PATIENT, code=1)
    assert list(by_code(report, "faults")) == [code]
    assert says in report["faults"][0]["message"]


def test_a_bot_need_not_move_on_a_turn_that_is_already_over(leitai):
    bot = leitai.bot("b.py", 'g.act(g.view["legal"][0] if g.deadline_ms else None)')
    report = leitai.json("check", "chess", bot, *PATIENT)
    assert (report["faults"], report["warnings"]) == ([], [])


def test_a_bot_whose_every_order_is_refused_is_told_so_with_the_first(leitai):
    bot = leitai.bot("b.py", f"g.act([{FOOTMAN}])")
    said = leitai("check", "skirmish", bot, *PATIENT).stdout
    assert "b passes, but all that it does is refused." in said
    assert '1 of 1 in one action. The first is BAD_ORDER: {"code":"nonsense"' in said


def test_the_referees_refusals_count_too_but_one_good_order_is_an_effect(leitai):
    bot = leitai.bot("b.py", f'g.act([{{"do": "stop", "unit": 1}}, {STOP}, {FOOTMAN}])')
    [warning] = leitai.json("check", "skirmish", bot, *PATIENT)["warnings"]
    assert warning["code"] == "ORDERS_REFUSED"
    assert "2 of 3 in one action. The first is NOT_YOURS" in warning["message"]
