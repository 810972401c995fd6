"""The options that every environment takes, and the checks and errors that their parts share."""

import contextlib
import operator
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, TypedDict, TypeVar

from numpy.typing import NDArray

from leitai_core.errors import Blame, LeitaiError

if TYPE_CHECKING:
    from leitai_env._boards import BoardChoice
    from leitai_env._opponents import OpponentChoice

_T = TypeVar("_T")
Arrays = dict[str, NDArray[Any]]
MASK = "action_mask"


class Options(TypedDict, total=False):
    board: "BoardChoice"
    bots: "Mapping[int, OpponentChoice] | None"
    max_turns: int | None
    render_mode: Literal["rgb_array"] | None
    reward: Literal["rank", "score"]
    seat_options: Mapping[int, Mapping[str, object]] | None
    tick_ms: int | None


def whole_number(name: str, value: Any, least: int, most: int) -> int:
    with contextlib.suppress(TypeError):
        if least <= (number := operator.index(value)) <= most:
            return number
    raise bad_option(f"{name} is {value!r:.60}. Give a whole number from {least} to {most:,}.")


def by_seat(name: str, given: Mapping[int, _T] | None, seats: int) -> dict[int, _T]:
    if not isinstance(given, Mapping | None):
        raise bad_option(f"{name} is {given!r:.60}. Give a dictionary by seat, as in {{1: ...}}.")
    return {
        whole_number(f"A seat in {name}", seat, 0, seats - 1): value
        for seat, value in (given or {}).items()
    }


def bad_option(message: str) -> LeitaiError:
    return LeitaiError("BAD_OPTION", message)


def bad_encoding(why: str) -> LeitaiError:
    message = f"The game's encoding is at fault: {why}. Tell the game's author."
    return LeitaiError("BAD_ENCODING", message, Blame.CARTRIDGE)


def not_running() -> LeitaiError:
    return LeitaiError("NEEDS_RESET", "No episode is under way. Call reset() before step().")
