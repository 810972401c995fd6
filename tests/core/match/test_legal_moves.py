"""The rule on moves that are not in a view's list."""

import pytest

from leitai_core.match.legal_moves import move_fault


@pytest.mark.parametrize(
    ("action", "legal", "cause"),
    [
        ("1", "[0,1]", None),
        ("1.0", "[0,1]", None),
        ('{"b":1, "a":"\\u0065"}', '[{"a": "e", "b": 1.0}]', None),
        ("true", "[0,1]", "illegal_move"),
        ("0", "[false]", "illegal_move"),
        ('"1"', "[0,1]", "illegal_move"),
        ("[true]", "[[1]]", "illegal_move"),
        ("1", "[]", "illegal_move"),
        ("", "[0]", "no_move"),
        ("null", "[0]", "no_move"),
        ("", "[0,null]", None),
        ("", "[]", None),
    ],
)
def test_moves_are_compared_as_json_values(action, legal, cause):
    fault = move_fault(action, f'{{"legal":{legal}}}')
    assert (fault and fault.cause) == cause


def test_a_view_with_no_list_is_no_fault_of_the_bot():
    assert [move_fault("1", view) for view in ("{}", "[]", '{"legal":3}')] == [None] * 3


def test_the_words_say_what_was_sent_and_what_was_legal_within_a_limit():
    assert move_fault('"x"', '{"legal":[0, 1]}').detail == (
        'it played "x", and the legal moves were 0, 1'
    )
    assert len(move_fault(f'"{"x" * 9999}"', f'{{"legal":{[*range(9999)]}}}').detail) < 1300
