"""The three services, as processes of their own."""

from types import SimpleNamespace

from tests.support.command import new_home


def start_services(leitai, *games):
    leitai.variables["LEITAI_HOME"] = new_home(leitai.folder / "home")
    registry = leitai.serve("registry")
    leitai.variables["LEITAI_REGISTRY"] = registry.addresses["control"]
    for game in games:
        leitai("cartridge", "publish", game)
    host = leitai.serve("cartridge-host", *(f"--preload={game}" for game in games))
    referee = leitai.serve("referee", "--cartridge-host", host.addresses["control"])
    remote = ("--referee", referee.addresses["control"])
    return SimpleNamespace(registry=registry, host=host, referee=referee, remote=remote)
