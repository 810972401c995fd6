import asyncio
import base64
import hashlib
import json

import nacl.signing
import pytest
import rfc8785

from leitai_core.errors import LeitaiError
from leitai_core.match.replay import ReplayFile
from leitai_core.match.verify import find_faults
from tests.support.wire import OpenMatch, spec

CHANGED = "it was changed after the referee signed it"


@pytest.fixture
async def replay(referee, ants):
    match = await OpenMatch.open(referee, spec(ants, seed=1))
    a, b = await match.join_both()
    await asyncio.gather(a.play('["-", 0.1, 1e-7, {"😀": 1, "\ufb33": 2.0}]'), b.play('["-"]'))
    return (await match.outcome())[1]


@pytest.fixture
def faults(local):
    async def find(replay, **spelling):
        file = ReplayFile(json.dumps(replay, **spelling).encode())
        return [str(fault) for fault in await find_faults(file, local.host.invoke)]

    return find


async def test_the_signature_is_over_the_rfc_8785_form_as_others_would_check_it(replay):
    signature = replay.pop("signature")
    del replay["private"]
    key = nacl.signing.VerifyKey(base64.b64decode(signature["key"].removeprefix("ed25519:")))
    signed = rfc8785.dumps(replay)
    assert key.verify(signed, base64.b64decode(signature["value"])) == signed


async def test_it_verifies_however_it_is_respelled_and_without_its_private_part(replay, faults):
    del replay["private"]
    assert await faults(replay, indent=2, sort_keys=True) == []


async def test_a_changed_action_is_named_by_tick_and_seat(replay, faults):
    replay["ticks"][3][1]["action"] = ["N"]
    assert await faults(replay) == ["tick 3, seat 1: the action does not match its digest", CHANGED]


async def test_an_action_changed_with_its_digest_is_caught_by_the_game(replay, faults):
    digest = "sha256:" + hashlib.sha256(b'["N"]').hexdigest()
    replay["ticks"][3][1] |= {"action": ["N"], "action_digest": digest}
    assert await faults(replay) == ["tick 3: the actions do not give the recorded delta", CHANGED]


@pytest.mark.parametrize(
    ("change", "first_fault"),
    [
        (lambda r: r["ticks"][2][0].update(view_digest=""), "tick 2, seat 0: the view"),
        (lambda r: r["ticks"][2].__setitem__(1, None), "tick 2, seat 1: the game asks"),
        (lambda r: r["ticks"][2].pop(), "tick 2: the match has no such tick"),
        (lambda r: r["ticks"].append(r["ticks"][0]), "tick 5: the match has no such tick"),
        (lambda r: (r["ticks"].pop(), r["deltas"].pop()), "tick 4: the record stops"),
        (lambda r: r["deltas"].pop(), "tick 4: the actions do not give"),
        (lambda r: r["deltas"].append({}), "it has more deltas"),
        (lambda r: r.update(ranks=[1, 2]), "playing it gives ranks [1, 1], not [1, 2]"),
        (lambda r: r.update(engine_ranks=[1, 2]), "playing it gives engine_ranks"),
        (lambda r: r.update(scores=[9, 1]), "playing it gives scores"),
        (lambda r: r.update(reason="forfeit"), "playing it gives reason"),
        (lambda r: r.update(turns=4), "playing it gives turns"),
        (lambda r: r["seats"][1].update(strikes=1), "seat 1: its strikes"),
        (lambda r: r.update(salt="00"), "the seed and salt"),
        (lambda r: r["map"].pop("hills"), "the game refuses"),
        (lambda r: r["seats"].pop(), "it cannot be played again"),
        (lambda r: r.update(engine_digest="sha256:" + "0" * 64), "it cannot be played again"),
        (lambda r: r["seats"][0].update(name="someone else"), CHANGED),
        (lambda r: r.update(added="later"), CHANGED),
        (lambda r: r.pop("signature"), "it has no signature"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_every_part_of_the_record_is_checked(replay, faults, change, first_fault):
    change(replay)
    assert (await faults(replay))[0].startswith(first_fault)


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (b"", "truncated"),
        (b"[]", "Expected `object`"),
        (b"\xff\xfe", "malformed"),
        (b'{"a":' * 100_000, "recursion"),
        (b'{"id": "a board"}', "does not say"),
        (b'{"format": "leitai-replay/1"}', "missing required field"),
        (b'{"format": "leitai-replay/2"}', "newer Leitai"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_a_replay_says_so(data, why):
    with pytest.raises(LeitaiError, match=why):
        ReplayFile(data)
