import json
from collections import Counter

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leitai_core.game.manifests import Orders
from leitai_core.match.order_limits import OrderCheck, Refusal
from tests.support.strategies import strict_json


def checker(**budgets):
    return OrderCheck(Orders(actor="who", owned="crew", id="tag", **{"per_tick": 3, **budgets}))


def view(*tags):
    return json.dumps({"crew": [{"tag": tag, "x": 1} for tag in tags], "others": [{"tag": 99}]})


def orders(*actors):
    return [{"who": actor, "n": n} for n, actor in enumerate(actors)]


def test_orders_within_every_limit_pass_untouched():
    given = orders(2, "scout", 1)
    assert checker(apm=3).check(given, view(1, 2, "scout"), 0) == (given, None)


def raw(value):
    return msgspec.Raw(msgspec.json.encode(value))


def test_the_checks_are_made_in_order_and_each_refusal_is_named():
    given = orders(99, 1, 2, 1, 3, 4, 5)
    kept, refused = checker(apm=2).check(given, view(1, 2, 3, 4, 5), 0)
    assert kept == [given[2], given[3]]
    assert refused.counts == {"NOT_YOURS": 1, "SUPERSEDED": 1, "OVER_TICK_BUDGET": 2, "OVER_APM": 1}
    reasons = {0: "NOT_YOURS", 1: "SUPERSEDED", 4: "OVER_APM"}
    reasons |= dict.fromkeys([5, 6], "OVER_TICK_BUDGET")
    assert refused.first == [Refusal(at, reason, raw(given[at])) for at, reason in reasons.items()]


@pytest.mark.parametrize(
    "order", [1, None, [1], {}, {"who": True}, {"who": "1"}, {"who": [1]}, {"who": None}]
)
def test_what_only_looks_like_an_id_is_not_one(order):
    kept, refused = checker().check([order], view(1, None, True), 0)
    assert (kept, refused.counts) == ([], {"NOT_YOURS": 1})


def test_a_number_is_one_id_however_it_is_spelled():
    kept, refused = checker().check(orders(1, 1.0), view(1), 0)
    assert (kept, refused.counts) == ([{"who": 1, "n": 1}], {"SUPERSEDED": 1})


@pytest.mark.parametrize("action", [{"who": 1}, {}, "stop", "", 0, False])
def test_an_action_that_is_not_a_list_is_refused_whole(action):
    kept, refused = checker().check(action, view(1), 0)
    assert (kept, refused.first) == ([], [Refusal(0, "NOT_A_LIST", raw(action))])


@pytest.mark.parametrize("action", [None, []])
def test_no_orders_are_no_fault(action):
    assert checker().check(action, view(1), 0) == ([], None)


@pytest.mark.parametrize("odd_view", ["null", "[]", "{}", '{"crew": 3}', '{"crew": [{}]}'])
def test_a_view_that_lists_nothing_owns_nothing(odd_view):
    assert checker().check(orders(1), odd_view, 0)[1].counts == {"NOT_YOURS": 1}


def test_the_minute_slides_and_refused_orders_do_not_count_against_it():
    check = checker(apm=4)
    times = [0, 30_000, 59_999, 60_000, 89_999, 90_000]
    passed = [len(check.check(orders(1, 2, 3), view(1, 2, 3), ms)[0]) for ms in times]
    assert passed == [3, 1, 0, 3, 0, 1]


def test_a_report_stays_small_whatever_was_sent():
    given = [{"who": 99, "padding": "x" * 2000}, *orders(*[99] * 9_999)]
    _, refused = checker().check(given, view(1), 0)
    assert refused.counts == {"NOT_YOURS": 10_000}
    assert [each.order for each in refused.first] == [*map(raw, [None, *given[1:32]])]


some_orders = st.lists(st.fixed_dictionaries({"who": st.integers(0, 7)}) | strict_json, max_size=12)


@given(st.lists(st.tuples(st.integers(1, 30_000), some_orders), max_size=12))
def test_whatever_is_sent_the_budgets_hold_and_every_order_is_accounted_for(turns):
    check, again, now, passed = checker(apm=5), checker(apm=5), 0, Counter()
    for wait, action in turns:
        now += wait
        kept, refused = check.check(action, view(1, 2, 3, 4, 5), now)
        actors = [order["who"] for order in kept]
        passed[now] = len(kept)
        assert len(set(actors)) == len(actors) <= 3
        assert set(actors) <= {1, 2, 3, 4, 5}
        assert sum(count for at, count in passed.items() if now - at < 60_000) <= 5
        dropped = {each.index for each in refused.first} if refused else set()
        assert kept == [order for index, order in enumerate(action) if index not in dropped]
        assert again.check(kept, view(1, 2, 3, 4, 5), now) == (kept, None)
