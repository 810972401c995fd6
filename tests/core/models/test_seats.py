import json

import pytest

from leitai.v1 import seat_pb2 as pb
from leitai_core.errors import LeitaiError
from leitai_core.models.seats import ModelFolder
from tests.support.models import counter, forager, node, seated, write_model


def answer(driver, view):
    driver.observe(pb.Observation(view_json=json.dumps(view)))
    return json.loads(driver.act())


def noisy():
    return forager(node("RandomUniformLike", ["scores"], ["policy"])), {}


@pytest.mark.parametrize("make", [counter, noisy])
def test_seats_that_take_turns_each_play_as_a_model_that_is_loaded_alone(
    tmp_path, ants, cases, make
):
    graph, changes = make()
    write_model(tmp_path, graph, **changes)
    cartridge, views = ants.release.cartridge, cases["smallest"]
    folder = ModelFolder(tmp_path, ants.folder, cartridge)
    seats = [folder.start(pb.Start(bot_seed=seed)) for seed in (1, 2)]
    played = [[answer(seat, view) for seat in seats] for view in views]
    for index, seed in enumerate((1, 2)):
        alone = seated(tmp_path, ants, seed)
        assert [each[index] for each in played] == [alone.act(view) for view in views]


def test_a_bad_folder_is_refused_before_any_seat_starts(tmp_path, ants):
    with pytest.raises(LeitaiError, match="MODEL_UNREADABLE"):
        ModelFolder(write_model(tmp_path, b"no graph"), ants.folder, ants.release.cartridge)
