"""The opponents that fill an environment's other seats, and pools to draw them from."""

import math
import os
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from numbers import Real
from pathlib import Path
from random import Random
from typing import Any, Protocol, Self

from numpy.typing import ArrayLike

from leitai import Result
from leitai.v1.seat_pb2 import Observation, Start
from leitai_core.errors import LeitaiError
from leitai_core.local.bots import start_bot
from leitai_core.local.catalogue import Game
from leitai_core.models.folder import check_installed, is_model, names_in
from leitai_env._bot_process import BotProcess
from leitai_env._options import Arrays, bad_option, whole_number

_MAX_NAME = 200

Policy = Callable[[Arrays], ArrayLike]
"""Is given arrays with a row for each of its seats that is asked, and returns rows of choices."""
_Single = str | os.PathLike[str] | Policy


class Player(Protocol):
    """A bot in one seat of one match."""

    def observe(self, seen: Observation, /) -> None: ...

    def act(self) -> str: ...

    def end(self, result: Result, /) -> None: ...


@dataclass(frozen=True, eq=False)
class Member:
    """One opponent of a pool, as the user gave it."""

    given: _Single
    name: str | None
    weight: float


class Pool:
    """Opponents, one of which is drawn for each episode. With `size`, only the latest are kept."""

    def __init__(self, opponents: Iterable[_Single] = (), *, size: int | None = None) -> None:
        most = None if size is None else whole_number("size", size, 1, 1_000_000)
        self._members = deque[Member](maxlen=most)
        self._watchers = weakref.WeakSet[Opponents]()
        if isinstance(opponents, str) or not isinstance(opponents, Iterable):
            raise bad_option(f"A pool takes a list of opponents, as in [{opponents!r:.60}].")
        for opponent in opponents:
            self.add(opponent)

    def add(self, opponent: _Single, *, name: str | None = None, weight: float = 1) -> None:
        """Let the episodes that start from now on draw it, with odds in proportion to `weight`."""
        if not (isinstance(opponent, str | os.PathLike) or callable(opponent)):
            raise bad_option(
                f"The opponent {opponent!r:.60} is no built-in bot's name, path or callable. "
                "Give one of those, or a list or a leitai_env.Pool of them."
            )
        if not (isinstance(weight, Real) and 0 < float(weight) < math.inf):
            raise bad_option(f"weight is {weight!r:.60}. Give a number above 0.")
        member = Member(opponent, None if name is None else str(name), float(weight))
        for watcher in self._watchers:
            watcher.admit(self, member)
        self._members.append(member)

    def __len__(self) -> int:
        return len(self._members)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave out the environments that use it."""
        return type(self), (), {"_members": self._members}

    def _draw(self, seed: int, seat: int) -> Member:
        if not (members := list(self._members)):
            raise bad_option(f"The pool of seat {seat} is empty. Add an opponent before reset().")
        if len(members) == 1:
            return members[0]
        weights = [each.weight for each in members]
        return Random(f"opponent {seed} {seat}").choices(members, weights)[0]


OpponentChoice = _Single | Sequence[_Single] | Pool


@dataclass(frozen=True)
class Opponent:
    """An opponent that is ready to play. With neither `start` nor `policy`, it never acts."""

    name: str
    digest: str = ""
    start: Callable[[Start], Player] | None = None
    policy: Policy | None = None
    seat_options: Mapping[str, object] = field(default_factory=dict)
    """Those that it asks for, as in its bot.toml."""
    close: Callable[[], None] = lambda: None


class Opponents:
    """Draws an environment's opponents by seat, and loads each once. Its copies share this."""

    def __init__(
        self,
        game: Game,
        choices: dict[int, OpponentChoice],
        seat_options: dict[int, Mapping[str, object]],
    ) -> None:
        self._game, self._given = game, seat_options
        self._pools = {seat: _as_pool(choice) for seat, choice in choices.items()}
        self._loaded = weakref.WeakKeyDictionary[Member, Opponent]()
        self._users = weakref.WeakSet[Any]()
        self._options: dict[int, dict[str, object]] = {}
        for seat, pool in self._pools.items():
            self._options[seat] = self._options_of(next(iter(pool._members), None), seat)
            for member in pool._members:
                self._check(member, seat)
            pool._watchers.add(self)

    def seat_options(self, seat: int) -> Mapping[str, object]:
        """Return a seat's options: the user's, and else those that its opponents want."""
        return self._options.get(seat) or self._given.get(seat, {})

    def admit(self, pool: Pool, member: Member) -> None:
        """Load a pool's new member now, so that a mistake shows and its files may then change."""
        for seat, own in self._pools.items():
            if own is pool and self._users:
                self._check(member, seat)

    def draw(self, seed: int) -> dict[int, Member]:
        members = {seat: pool._draw(seed, seat) for seat, pool in self._pools.items()}
        for seat, member in members.items():
            self._check(member, seat)
        return members

    def load(self, member: Member) -> Opponent:
        if member not in self._loaded:
            self._loaded[member] = _load(self._game, member.given)
        return self._loaded[member]

    def name_of(self, member: Member) -> str:
        return (member.name or self.load(member).name)[:_MAX_NAME]

    def open(self, user: object) -> None:
        self._users.add(user)

    def close(self, user: object) -> None:
        """End the opponents' processes, if that was the last copy to use them."""
        self._users.discard(user)
        while self._loaded and not self._users:
            self._loaded.popitem()[1].close()

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _options_of(self, member: Member | None, seat: int) -> dict[str, object]:
        return {**(self.load(member).seat_options if member else {}), **self._given.get(seat, {})}

    def _check(self, member: Member, seat: int) -> None:
        """A seat's options hold for every episode, so its opponents must agree on them."""
        if (wanted := self._options_of(member, seat)) != self._options[seat]:
            raise bad_option(
                f"{self.name_of(member)} would have the options {wanted} in seat {seat}, which has "
                f"{self._options[seat]}. Set those that differ in `seat_options`."
            )


def _as_pool(choice: OpponentChoice) -> Pool:
    if isinstance(choice, Pool):
        return choice
    return Pool(choice if isinstance(choice, list | tuple) else [choice])  # type: ignore[list-item]


def _load(game: Game, given: _Single) -> Opponent:
    if not isinstance(given, str | os.PathLike):
        return Opponent(getattr(given, "__name__", type(given).__name__), policy=given)
    cartridge = game.release.cartridge
    if isinstance(given, str) and given in cartridge.built_in_bots:
        if not (file := cartridge.extras.bots.get(given)):
            return Opponent(given)
        return Opponent(given, game.release.digests[file], partial(start_bot, game.folder, file))
    path = Path(given)
    if str(path).isidentifier() and not os.path.exists(path):  # noqa: PTH110
        raise LeitaiError(
            "BOT_UNKNOWN",
            f"{game.name} has no built-in bot {os.fspath(given)!r}, and there is no such folder. "
            f"Choose from: {', '.join(cartridge.built_in_bots)}.",
        )
    # os.path answers False where Path would raise, as for a command that is too long for a name.
    if os.path.isdir(path) and is_model(names_in(path)):  # noqa: PTH112
        check_installed()
        from leitai_core.models.seats import ModelFolder

        return Opponent(path.resolve().name, start=ModelFolder(path, game.folder, cartridge).start)
    # In this process, users' bots would share their modules, working folder and random numbers.
    bot = BotProcess(game, os.fspath(given))
    return Opponent(bot.name, bot.digest, bot.start, seat_options=bot.seat_options, close=bot.close)
