import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leitai.v1 import seat_pb2 as pb
from leitai_common.rpc.seat_json import (
    ENVELOPE,
    JsonEncoder,
    NotAMessageError,
    read_request,
)
from tests.support.strategies import strict_json

views = strict_json | st.dictionaries(st.sampled_from([*sorted(ENVELOPE), "a"]), strict_json)


@given(views, st.sampled_from([None, 2]))
def test_any_view_is_one_line_from_which_it_can_be_told_apart(view, indent):
    seen = pb.Observation(tick=3, view_json=json.dumps(view, indent=indent, ensure_ascii=False))
    line = JsonEncoder().encode(pb.PlayResponse(observation=seen))
    message = json.loads(line)
    assert b"\n" not in line
    assert (message["t"], message["tick"], message["me"]) == ("obs", 3, 0)
    flat = {key: value for key, value in message.items() if key not in ENVELOPE}
    assert ("view" in message) == (not isinstance(view, dict) or bool(ENVELOPE & view.keys()))
    assert message.get("view", flat) == view


@given(strict_json.filter(lambda each: each is not None))
def test_any_action_is_passed_on(action):
    request = read_request(
        json.dumps({"actions": action, "later": 1, "tick": 7, "t": "act"}).encode()
    )
    assert (request.action.tick, json.loads(request.action.action_json)) == (7, action)


@pytest.mark.parametrize(
    "line",
    [
        b'\xef\xbb\xbf{"t":"act","tick":2}\r\n',
        b' { "t" : "act", "tick": 2.0, "actions": null }',
    ],
)
def test_an_act_as_programs_really_write_it(line):
    assert read_request(line) == pb.PlayRequest(action=pb.Action(tick=2))


@pytest.mark.parametrize(
    ("rest", "why"),
    [
        (b'"tick":1,"actions":[NaN]}', "malformed"),
        (b'"tick":1,"actions":["N"', "truncated"),
        (b'"actions":[]}', "tick"),
        (b'"tick":-1}', "out of range"),
        (b'"tick":4294967296}', "out of range"),
        (b'"tick":1,"action":[]}', '"actions"'),
        (b'"tick":1,"actions":"\xff"}', "utf-8"),
        (b'"tick":1,"actions":' + b"[" * 100_000, "levels deep"),
        (b'"tick":1,"actions":"' + b"a" * (1 << 20) + b'"}', "1,048,576 bytes"),
    ],
    ids=lambda each: str(each[:30]),
)
def test_an_act_that_cannot_be_read_costs_its_turn_and_says_why(rest, why):
    assert why in read_request(b'{"t":"act",' + rest).unreadable.why


@pytest.mark.parametrize("line", [b"hello", b"[1]", b"{'t': 'act'}", b'{"debug":1}', b'{"t":[]}'])
def test_anything_else_is_no_message(line):
    with pytest.raises(NotAMessageError):
        read_request(line)


@given(
    st.lists(
        st.sampled_from(
            [
                b'{"t":"act"',
                b',"tick":',
                b',"notes":',
                b"1",
                b"}",
                b"[",
                b'"',
                b"\\ud800",
                b"\xff",
                b"e999",
            ]
        )
    ).map(b"".join)
    | st.binary()
)
def test_no_bytes_break_a_bridge(data):
    try:
        request = read_request(data)
    except NotAMessageError:
        return
    assert pb.PlayRequest.FromString(request.SerializeToString()).WhichOneof("message")


@pytest.mark.parametrize(("depth", "kind"), [(399, "action"), (401, "unreadable")])
def test_the_depth_at_which_a_line_is_unreadable_is_fixed(depth, kind):
    line = b'{"t":"act","tick":0,"notes":%s}' % (b"[" * depth + b"]" * depth)
    assert read_request(line).WhichOneof("message") == kind
