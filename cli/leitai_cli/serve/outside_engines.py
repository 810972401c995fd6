"""Finds the outside engines that an operator names with `--engine`, and publishes their games."""

from collections.abc import Iterable

from leitai_common.rpc.registry_client import RegistryClient
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.names import normal_name, shell_word
from leitai_core.keys import SigningKey
from leitai_core.local.catalogue import Game, all_adapters, find_adapter, outside_game
from leitai_core.outside.adapter import Adapter
from leitai_core.outside.engine import describe
from leitai_core.text import notify


def engine_names(given: Iterable[str] | None) -> list[str]:
    """Return each name once. A variable is split at its spaces, so rejoin those in brackets."""
    names: list[str] = []
    for word in given or ():
        if names and names[-1].count("(") > names[-1].count(")"):
            names[-1] += f" {word}"
        else:
            names.append(word)
    return list(dict.fromkeys(map(normal_name, names)))


def adapter_of(name: str) -> Adapter:
    if adapter := find_adapter(name):
        return adapter
    known = ", ".join(each.name for each in all_adapters())
    raise LeitaiError(
        "ENGINE_UNKNOWN",
        f"There is no outside engine {name[:80]!r}. Choose from: {known}. For another, add its "
        "adapter's folder to a games.toml in the working folder.",
        Blame.MISSING,
    )


def installed_adapters(names: Iterable[str]) -> list[Adapter]:
    """Return the adapters of these engines or games, after checking that each engine answers."""
    adapters = {each.name: each for each in map(adapter_of, names)}
    for adapter in adapters.values():
        describe(adapter, adapter.name)
    return list(adapters.values())


def named_games(names: Iterable[str]) -> list[Game]:
    """Assemble the games' releases. An adapter of many games, named alone, stands for none."""
    adapters = {name: adapter_of(name) for name in names}
    return [
        outside_game(adapter, name)
        for name, adapter in adapters.items()
        if "/" in name or not adapter.settings.many_games
    ]


async def publish_games(registry: RegistryClient, games: Iterable[Game], key: SigningKey) -> None:
    """Publish each game. It is activated unless the active release is of the same engine.

    A release of another version of the engine cannot be played here, so it must not stay active.
    """
    serving = {each.game: each for each in await registry.games()}
    for game in games:
        release, active = game.release, serving.get(game.name)
        is_new = not await registry.stored(release.digest)
        if is_new:
            await registry.publish(release, release.sign(key))
        word = shell_word(game.name)
        if active and active.engine_digest == release.engine_digest:
            if is_new:
                notify(f"For new seasons to use the new files: leitai cartridge activate {word}")
            continue
        await registry.activate(release.digest)
        if active:
            notify(
                f"warning: the engine of {game.name} has changed, so its seasons can play no more "
                f"matches. Close them, and run: leitai admin season create {word}"
            )
