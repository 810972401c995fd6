import copy
import json

import pytest

from leitai.v1.cartridge_host_pb2 import InvokeRequest
from leitai.v1.registry_pb2 import Ceilings, GetReleaseRequest
from leitai_cartridge_host.host import Host
from leitai_core.errors import LeitaiError
from leitai_core.game.compatibility import CALLERS
from leitai_core.game.release import Release
from leitai_core.keys import SigningKey, TrustFile
from leitai_core.match.wave import Wave
from leitai_core.wasm.component import Compiler
from tests.support import releases


def version(ants, number, edit=lambda fields: None, label="step"):
    """Ants, with the fields of one function edited."""
    plugin, cartridge = (
        json.loads(ants.release.files[f"{it}.json"]) for it in ("plugin", "cartridge")
    )
    [function] = (each for each in plugin["functions"] if each["name"].endswith(label))
    edit(
        {field["name"]: field for field in function["input_fields"]}
        | {"": function["input_fields"]}
    )
    changed = {"plugin.json": plugin, "cartridge.json": copy.copy(cartridge) | {"version": number}}
    return Release(ants.release.files | {k: json.dumps(v).encode() for k, v in changed.items()})


async def serving(registry, game="ants"):
    return (await registry.client.release(GetReleaseRequest(game=game))).version


async def refusal(host, release):
    return (await host.invoke(InvokeRequest(release_digest=release.digest))).failure


@pytest.mark.parametrize(
    ("label", "edit", "says"),
    [
        ("step", lambda it: it["actions"].update(name="moves"), "no field `actions`.* the referee"),
        (
            "step",
            lambda it: it[""].append({"name": "x", "required": True}),
            "requires `x`.* referee",
        ),
        (
            "worldgen",
            lambda it: it["seeds"].update(kind="number"),
            "`seeds` as number.* the ladder",
        ),
        (
            "worldgen",
            lambda it: it["seat_options"].update(name="options"),
            "no field `seat_options`",
        ),
        ("decode", lambda it: it["turn"].update(required=True), r"`turn`, .* by the viewer\."),
    ],
)
async def test_a_version_that_a_caller_does_not_satisfy_is_refused(
    registry, ants, label, edit, says
):
    await registry.publish(version(ants, "1"))
    with pytest.raises(LeitaiError, match=f"1 goes on serving.*{says}"):
        await registry.publish(version(ants, "2", edit, label))
    assert await serving(registry) == "1"
    await registry.publish(version(ants, "3", lambda it: it[""].append({"name": "optional"})))
    assert await serving(registry) == "3"


async def test_the_referee_sends_the_fields_that_it_declares(local, ants):
    sent = {}

    async def spy(request):
        sent[request.label] = json.loads(request.input).keys()
        return await local.host.invoke(request)

    wave = Wave(spy, ants.release.engine_digest, 2)
    await wave.start(
        json.loads(ants.release.board(ants.release.cartridge.maps[0])), [1], 5, [{}, {}]
    )
    await wave.step({}), await wave.standings()
    assert sent == {label: CALLERS["referee"][label].always.keys() for label in sent}
    assert len(sent) == 3


async def test_rollback_undoes_one_activation_at_a_time(registry, ants):
    for number in "1233":
        await registry.publish(version(ants, number))
    assert [(await registry.client.roll_back("ants")).version for _ in range(2)] == ["2", "1"]
    with pytest.raises(LeitaiError, match="NOTHING_EARLIER"):
        await registry.client.roll_back("ants")
    listed = await registry.client.releases("ants")
    assert [(it.version, it.active) for it in listed] == [("1", True), ("2", False), ("3", False)]


@pytest.mark.parametrize("path", ["ants.wasm", "viz.js", "bots/greedy.py", "cartridge.json"])
async def test_a_file_that_is_swapped_in_the_store_is_caught(registry, ants, path):
    release = await registry.publish(ants.release)
    other = await registry.publish(releases.release())
    host = Host(registry.client, registry.trusted, Compiler())
    [known] = await registry.client.releases("ants")
    (registry.folder / "blobs" / release.digests[path].replace(":", "/")).write_bytes(b"{}")

    with pytest.raises(LeitaiError, match="DIGEST_MISMATCH"):
        await registry.client.file(known, path)
    [listed] = await registry.client.releases("ants")
    assert path in listed.quarantine.reason
    assert path in (await refusal(host, release)).message
    assert (await refusal(host, other)).code == ""
    with pytest.raises(LeitaiError, match="quarantined"):
        await registry.client.activate(release.digest)
    await registry.publish(release)
    assert (await refusal(host, release)).code == ""


async def test_a_revoked_key_stops_new_matches_on_every_host_and_no_other_call(registry, tmp_path):
    release = await registry.publish(releases.release())
    hosts = []
    for name in ("warm", "cold"):
        (own := TrustFile(tmp_path / name)).add(registry.key.public)
        hosts.append(Host(registry.client, own, Compiler()))
    assert (await refusal(hosts[0], release)).code == ""

    registry.trusted.revoke(registry.key.public)
    own.revoke(registry.key.public)
    for host in hosts:
        assert (await refusal(host, release)).code == "KEY_REVOKED"
        call = InvokeRequest(engine_digest=release.engine_digest, label="step", input=b"[1]")
        assert (await host.invoke(call)).output == b"[1]"
    with pytest.raises(LeitaiError, match="KEY_REVOKED"):
        await registry.publish(releases.release(cartridge={"version": "2"}))

    new = SigningKey.generate()
    registry.trusted.add(new.public), own.add(new.public)
    await registry.client.add_signatures(release.digest, release.sign(new))
    assert [(await refusal(it, release)).code for it in hosts] == ["SIGNATURE_UNTRUSTED", ""]


async def test_an_override_lowers_a_ceiling_and_cannot_raise_one(registry):
    release = await registry.publish(releases.release())
    host = Host(registry.client, registry.trusted, Compiler())

    async def outcome(ceiling, size):
        await registry.client.set_ceilings("echo", Ceilings(request_bytes=ceiling))
        await refusal(host, release)
        text = b"[1]".ljust(size)
        call = InvokeRequest(engine_digest=release.engine_digest, label="step", input=text)
        return (await host.invoke(call)).failure.code

    assert await outcome(100, 101) == await outcome(1 << 30, (1 << 20) + 1) == "REQUEST_TOO_LARGE"
    assert await outcome(100, 100) == await outcome(0, 101) == ""


async def test_a_damaged_release_stays_in_quarantine_and_another_can_take_its_place(registry, ants):
    damaged = await registry.publish(version(ants, "1", lambda it: it[""].append({"name": "x"})))
    (registry.folder / "blobs" / damaged.digests["plugin.json"].replace(":", "/")).write_text("{")
    lifted = await registry.client.quarantine(damaged.digest, "")
    assert lifted.quarantine.code == "DIGEST_MISMATCH"
    await registry.publish(version(ants, "2"))
    assert await serving(registry) == "2"
    with pytest.raises(LeitaiError, match="GAME_UNKNOWN"):
        await registry.client.releases("aunts")
