import asyncio
import json
import sys

import pytest

from leitai_cli.view.warning import replay_warning
from leitai_core.keys import SigningKey
from leitai_core.local.replay_engine import invoker
from leitai_core.match.replay import ReplayFile, sign_replay
from tests.support.viewer import wait_for_turn

pytestmark = pytest.mark.slow
# The command, as it behaves when a replay is too long to check before its page opens.
IMPATIENT = """
from leitai_cli.view import view_command
from leitai_cli.main import main
view_command._WAIT_FOR_CHECK_SECONDS = 0
main()
"""


def as_file(replay):
    return ReplayFile(json.dumps(replay).encode())


def signed_by_a_stranger(replay):
    return json.loads(sign_replay(as_file(replay).replay, [], SigningKey.generate()))


def without(key, replay):
    return {name: value for name, value in replay.items() if name != key}


def test_only_a_bad_signature_or_a_record_that_does_not_play_again_is_warned_of(site, ants):
    invoke, replay = invoker(ants.release), site.replay("ants")
    won, moved = replay | {"scores": [99, 0]}, site.replay("ants")
    moved["ticks"][3][1] |= {"action": None, "action_digest": None}

    def warning(each):
        return asyncio.run(replay_warning(as_file(each), invoke))

    for sound in (replay, without("private", replay), signed_by_a_stranger(replay)):
        assert warning(sound) == ""
    assert warning(without("signature", replay)).endswith("so it may have been altered.")
    assert warning(replay | {"match_id": "another"}).endswith("after the referee signed it.")
    assert "signed it. It does not play again as recorded (playing it gives scores" in warning(won)
    assert "although it is signed. It does not play again" in warning(signed_by_a_stranger(won))
    assert "(tick 3: the actions do not give" in warning(signed_by_a_stranger(moved))


def test_the_warning_is_on_the_page_as_text(page, site, leitai):
    leitai.write(
        "forged.json", json.dumps(signed_by_a_stranger(site.replay("ants") | {"reason": "<img>"}))
    )
    assert "altered" in leitai("view", "forged.json", "--html", "forged.html", "--turn", 2).stderr
    leitai.program = sys.executable, "-c", IMPATIENT
    viewing = leitai.start("view", "forged.json", "--turn", 2, "--no-open")
    served = next(line for line in viewing.stderr if "http://" in line).split()[-1]
    for address in ((leitai.folder / "forged.html").as_uri(), served):
        page.goto(address)
        wait_for_turn(page, 2)
        page.get_by_role("alert").filter(has_text="turn_limit, not <img>").wait_for()
