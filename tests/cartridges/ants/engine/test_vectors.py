"""The engine against matches that the 2011 engine computed."""

import hashlib
import json

import pytest

from tests.cartridges.ants.engine.playing import VECTORS, call


def _digest(view):
    text = json.dumps(view, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _play_as_wave(vectors, max_turns, form):
    boards = [vector["board"] for vector in vectors]
    wave = call("worldgen", seeds=[0] * len(boards), maps=boards, max_turns=max_turns)
    assert wave["map_ids"] == [board["id"] for board in boards]
    lengths = [len(vector["turns"]) for vector in vectors]
    for t in range(max(lengths)):
        live = {m: vector["turns"][t] for m, vector in enumerate(vectors) if t < lengths[m]}
        views = call("observe", wave_state=wave["wave_state"])["views"]
        for seen in views:
            del seen["view"]["ids"]  # The 2011 engine has none.
            if full := live[seen["m"]].get("views"):
                assert seen["view"] == full[seen["seat"]]
        assert [(seen["m"], seen["seat"], _digest(seen["view"])) for seen in views] == [
            (m, seat, digest)
            for m, turn in live.items()
            for seat, digest in enumerate(turn["view_sha256"])
        ], f"turn {t}"

        addressed = [
            {"m": m, "seat": seat, "action": list(letters)}
            for m, turn in live.items()
            for seat, letters in enumerate(turn["actions"])
        ]
        if form == "positional":
            actions = [entry["action"] for entry in addressed]
        else:
            actions = [entry for entry in reversed(addressed) if set(entry["action"]) - {"-"}]
        wave = call("step", wave_state=wave["wave_state"], actions=actions)
        assert wave["done"] == [length <= t + 1 for length in lengths]
        assert wave["ended"] == [m for m, length in enumerate(lengths) if length == t + 1]
        assert wave["replay_delta"] == [
            {"m": m, "t": t, "a": turn["actions"]} for m, turn in live.items()
        ]

    assert call("observe", wave_state=wave["wave_state"])["views"] == []
    assert call("finish", wave_state=wave["wave_state"])["results"] == [
        {"m": m, "done": True, "map_id": board["id"], "map": board, **vector["result"]}
        for m, (board, vector) in enumerate(zip(boards, vectors, strict=True))
    ]


def test_the_vectors_cover_all_six_endings():
    assert len({vector["result"]["reason"] for vector in VECTORS.values()}) == 6


@pytest.mark.parametrize("name", VECTORS)
def test_a_vector_alone_gives_the_same_views_and_result(name):
    _play_as_wave([VECTORS[name]], VECTORS[name]["max_turns"], "addressed")


@pytest.mark.parametrize("form", ["positional", "addressed"])
@pytest.mark.parametrize("max_turns", sorted({vector["max_turns"] for vector in VECTORS.values()}))
def test_vectors_in_a_wave_end_on_their_own_turns(max_turns, form):
    # A short match is the same under any longer limit, so it joins every wave.
    vectors = [
        vector
        for vector in VECTORS.values()
        if vector["max_turns"] == max_turns or len(vector["turns"]) < 40
    ]
    assert len({len(vector["turns"]) for vector in vectors}) > 1
    _play_as_wave(vectors, max_turns, form)
