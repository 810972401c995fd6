"""A memory for each ant, and what a failed turn leaves of both memories."""

import json
import re

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from onnx import TensorProto

from leitai._driver import match_of
from leitai.v1 import seat_pb2 as pb
from leitai_core.models.faults import ModelError
from leitai_core.models.model import Model
from leitai_core.models.playing import Seat, SeatDriver
from tests.support.command import ROOT
from tests.support.models import F32, constant, model_of, node, seated, value, write_model

I32 = TensorProto.INT32
PAGE = (ROOT / "docs/researchers/models.md").read_text()
LOOK_UP = json.loads(re.findall(r"(?s)```json\n(.*?)```", PAGE)[-1])
MOVES = "NESW-"


def write_ager(folder):
    """Each ant counts its turns, as `memory` does the seat's. Their sum picks its move.

    A view's `pick` of 1 makes the head NaN, and one of 2 makes the graph fail.
    """
    graph = model_of(
        [
            node("Add", ["ages", "one"], ["older"]),
            node("Add", ["turns", "one"], ["memory"]),
            node("Unsqueeze", ["ids", "ends"], ["id column"]),
            node("Unsqueeze", ["older", "ends"], ["age column"]),
            node("Concat", ["id column", "age column"], ["ant_memory"], axis=2),
            node("Add", ["ages", "turns"], ["sum"]),
            node("Mod", ["sum", "five"], ["move"]),
            node("Gather", ["eye", "move"], ["scores"]),
            node("Gather", ["factors", "pick"], ["factor"]),
            node("Mul", ["scores", "factor"], ["policy"]),
        ],
        [
            *(value(name, I32, ["N"]) for name in ("ages", "ids")),
            *(value(name, I32, [1]) for name in ("turns", "pick")),
        ],
        [
            value("policy", F32, ["N", 5]),
            value("memory", I32, [1]),
            value("ant_memory", I32, [1, "N", 2]),
        ],
        [
            *(constant(name, number, np.int32) for name, number in [("one", 1), ("five", 5)]),
            constant("ends", [0, 2], np.int64),
            constant("eye", np.eye(5)),
            constant("factors", [1, np.nan]),
        ],
    )
    adapters = {
        "ages": (["N"], LOOK_UP),
        "ids": (["N"], {"tensor": [{"var": "ids"}, "i32"]}),
        "turns": ([1], {"var": ["memory", {"zeros": [[1], "i32"]}]}),
        "pick": ([1], {"tensor": [[{"var": ["pick", 0]}], "i32"]}),
    }
    inputs = [
        {"name": name, "dtype": "i32", "shape": shape, "adapter": adapter}
        for name, (shape, adapter) in adapters.items()
    ]
    outputs = [
        {"name": "policy", "dtype": "f32", "shape": ["N", 5]},
        {"name": "memory", "dtype": "i32", "shape": [1]},
        {"name": "ant_memory", "dtype": "i32", "shape": [1, "N", 2]},
    ]
    return write_model(folder, graph, inputs=inputs, outputs=outputs, probe_dims={"N": 8})


def view_of(ids, **more):
    return {"mine": [[0, each] for each in ids], "ids": ids, **more}


def observation(view, strikes=0):
    return pb.Observation(view_json=json.dumps(view), strikes=strikes)


@pytest.fixture
def model(tmp_path, ants):
    return Model(write_ager(tmp_path), ants.folder, ants.release.cartridge)


FAULTS = {"ADAPTER_INVALID": "no number", "MODEL_NAN": 1, "MODEL_BAD_GRAPH": 2}
TURNS = st.tuples(
    st.lists(st.integers(0, 5), min_size=1, unique=True),
    st.sampled_from([None, None, None, "late", *FAULTS]),
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(TURNS, max_size=12))
def test_both_memories_are_those_of_the_last_turn_that_did_not_fail(model, turns):
    driver = SeatDriver(model, match_of(pb.Start()))
    ages, played, strikes = {}, 0, 0
    for ids, failure in turns:
        driver.observe(observation(view_of(ids, pick=FAULTS.get(failure, 0)), strikes))
        if failure in FAULTS:
            with pytest.raises(ModelError, match=failure):
                driver.act()
        else:
            assert json.loads(driver.act()) == [MOVES[(ages.get(it, 0) + played) % 5] for it in ids]
        if failure:
            strikes += 1
        else:
            ages, played = {each: ages.get(each, 0) + 1 for each in ids}, played + 1


def test_a_memory_of_no_ants_is_left_out_of_the_view(model):
    seat = Seat(model, match_of(pb.Start()))
    seat.act(view_of([3]))
    assert seat.prepare({})[0].keys() == {"memory", "ant_memory"}
    assert seat.act(view_of([])) == []
    assert seat.prepare({})[0].keys() == {"memory"}


def test_a_graph_may_fail_where_there_is_nothing_to_decide(model):
    seat = Seat(model, match_of(pb.Start()))
    seat.act(view_of([3]))
    assert seat.act(view_of([], pick=2)) == []
    assert seat.act(view_of([3])) == ["S"]


def test_the_reference_views_have_the_ids_that_admission_needs(tmp_path, ants, cases):
    for views in cases.values():
        seat = seated(write_ager(tmp_path), ants, probe_ms=60_000)
        assert [len(seat.act(view)) for view in views] == [len(view["mine"]) for view in views]
