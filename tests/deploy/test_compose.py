"""The Compose file as Compose reads it. `tests/containers/compose.py` runs it."""

import functools
import json
import re
from pathlib import Path

import pytest
import yaml

from leitai_authoring.game.build.toolchain import ToolError
from leitai_cli import options
from tests.deploy.commands import unread
from tests.support.command import ROOT
from tools import toolchain

CONFIG = ("--file", ROOT / "deploy/compose.yaml", "--env-file", "/dev/null", "config")
PORTS = {
    "registry": options.REGISTRY_PORT,
    "cartridge-host": options.HOST_PORT,
    "referee": options.REFEREE_PORT,
    "ladder": options.LADDER_PORT,
}


@functools.cache
def project(*overrides):
    files = [word for name in overrides for word in ("--file", ROOT / "deploy" / name)]
    arguments = (*CONFIG[:2], *files, *CONFIG[2:], "--format", "json")
    given = {"TOKEN": "t", "STORAGE_PASSWORD": "p", "ENGINES": "tanks cards/snap"}
    return json.loads(toolchain.run("docker-compose", *arguments, variables=given))


@pytest.fixture(params=[(), ("compose.metered.yaml",)], ids=["sandboxes", "metered"])
def services(request):
    return project(*request.param)["services"]


@pytest.fixture
def ours(services):
    return {name: each for name, each in services.items() if "build" in each}


def test_its_commands_and_variables_are_leitais_own(ours):
    assert ours.keys() == {*PORTS, "runner", "web", "migrate", "publish"}
    for name, service in ours.items():
        assert unread(service["command"], service["environment"]) == set(), name


def test_each_address_leads_to_a_service_on_a_shared_network(services, ours):
    for service in ours.values():
        for variable, value in service["environment"].items():
            if found := re.search(r"(?:^|//(?:\w+@)?)([a-z][\w-]+)(?::(\d+)$|/leitai$)", value):
                target = found[1]
                assert service["networks"].keys() & services[target]["networks"].keys()
                if variable == "LEITAI_BOT_ADDRESS":
                    assert found[2] == service["environment"]["LEITAI_BOT_PORT"]
                elif target in PORTS:
                    assert int(found[2]) == PORTS[target]
                    assert variable == f"LEITAI_{target.upper().replace('-', '_')}"
                    assert services[target]["environment"]["LEITAI_BIND"] == "0.0.0.0"


def test_prometheus_is_given_every_service_and_the_alerts(services, ours):
    files = {each["target"]: Path(each["source"]) for each in services["prometheus"]["volumes"]}
    config = yaml.safe_load(files["/etc/prometheus/prometheus.yml"].read_text())
    assert all(files[f"/etc/prometheus/{name}"].is_file() for name in config["rule_files"])
    listening = set()
    for name, service in ours.items():
        if service["command"][0] == "serve":
            given = service["environment"]
            port = given.get("LEITAI_METRICS_PORT") or given["LEITAI_PORT"]
            assert f":{port}/readyz" in service["healthcheck"]["test"][-1]
            assert service["networks"].keys() & services["prometheus"]["networks"].keys()
            listening.add(f"{name}:{port}")
    assert set(config["scrape_configs"][0]["static_configs"][0]["targets"]) == listening


def test_only_this_machine_can_reach_it(services):
    published = [port for each in services.values() for port in each.get("ports", ())]
    assert {port["host_ip"] for port in published} == {"127.0.0.1"}


def test_a_metered_ladder_keeps_dockers_defaults_and_its_runner_off_the_internet():
    metered = project("compose.metered.yaml")
    assert "unconfined" not in json.dumps(metered["services"])
    runner = metered["services"]["runner"]
    assert (runner["build"]["target"], runner["cap_drop"]) == ("services", ["ALL"])
    assert [metered["networks"][name].get("internal") for name in runner["networks"]] == [True]


def test_only_the_host_and_the_publisher_get_outside_engines():
    assert "LEITAI_ENGINE" not in json.dumps(project())
    services = project("compose.engines.yaml")["services"]
    with_engines = {name for name, it in services.items() if "LEITAI_ENGINE" in json.dumps(it)}
    assert with_engines == {"cartridge-host", "publish"}
    for each in map(services.get, with_engines):
        assert each["environment"]["LEITAI_ENGINE"] == "tanks cards/snap"
        assert (each["build"]["target"], each["read_only"]) == ("engines", True)
        assert unread(each["command"], each["environment"]) == set()


def test_it_has_no_password_of_its_own():
    with pytest.raises(ToolError, match=r"put a long random TOKEN in deploy/\.env"):
        toolchain.run("docker-compose", *CONFIG, variables={"TOKEN": "", "STORAGE_PASSWORD": "p"})
