"""Turns one seat's views into actions with a model, and carries its memories between them."""

from typing import Any

from leitai import Bot, Game, Match
from leitai._driver import Driver
from leitai.v1 import seat_pb2 as pb
from leitai_core.models.encoding import EncodedView
from leitai_core.models.faults import ModelError
from leitai_core.models.manifest import MEMORY
from leitai_core.models.model import Model
from leitai_core.models.policy import cells_of, choose
from leitai_core.models.tensors import Array, DimensionBinding, tagged


class Seat:
    """A model in one seat of one match."""

    def __init__(self, model: Model, match: Match) -> None:
        self._model = model
        self._network = model.network(match.bot_seed)
        self._encoder = model.encoding.for_seat(match) if model.encoding else None
        self._memories: dict[str, Any] = {}
        self._earlier_memories = self._memories

    def prepare(self, view: Any) -> tuple[Any, EncodedView | None]:
        """Return the view as the adapters get it, with the memories, and as it is encoded."""
        encoded = self._encoder.encode(view) if self._encoder else None
        return view | self._memories if self._memories else view, encoded

    def act(self, view: Any) -> Any:
        """Return the action for a view. If that raises `ModelError`, the memories are unchanged."""
        model, binding, inputs = self._model, DimensionBinding(), {}
        self._earlier_memories = self._memories
        full_view, encoded = self.prepare(view)
        for each in model.inputs:
            built = each.build(full_view, encoded)
            each.check(built, binding)
            inputs[each.declared.name] = built.array
        if encoded:
            outputs = self._network.run(inputs, binding)
            action = encoded.choose(outputs[model.head.name])
        else:
            assert model.policy
            if not len(cells := cells_of(model.policy, view)):
                self._run_without_cells(inputs, binding)
                return []
            outputs = self._network.run(inputs, binding)
            action = choose(model.policy, outputs[model.head.name], cells)
        self._remember(outputs)
        return action

    def undo_turn(self) -> None:
        """Put the memories back as they were before the last `act`."""
        self._memories = self._earlier_memories

    def _run_without_cells(self, inputs: dict[str, Array], binding: DimensionBinding) -> None:
        """Update the memories, if the graph can: many exported graphs fail on an empty tensor."""
        if self._model.memories:
            try:
                outputs = self._network.run(inputs, binding)
            except ModelError:
                return
            self._remember(outputs)

    def _remember(self, outputs: dict[str, Array]) -> None:
        self._model.check_memories(outputs)
        # In TinyBrains, an adapter's `if` finds a memory of no cells false, as an absent one is.
        self._memories = {
            name: tagged(outputs[name], declared.dtype)
            for name, declared in self._model.memories.items()
            if outputs[name].size or name == MEMORY
        }


class SeatDriver(Driver):
    """Drives a `Seat` from a referee's messages. On a failed turn, `act` raises `ModelError`."""

    def __init__(self, model: Model, match: Match) -> None:
        self._seat = Seat(model, match)
        self._strikes = 0
        super().__init__(_SeatBot(self._seat), Game, match)

    def observe(self, seen: pb.Observation) -> None:
        if seen.strikes > self._strikes:
            # The last answer was dropped, as a late one is.
            self._seat.undo_turn()
        self._strikes = seen.strikes
        super().observe(seen)


class _SeatBot(Bot):
    def __init__(self, seat: Seat) -> None:
        self._seat = seat

    def on_tick(self, g: Game) -> None:
        g.act(self._seat.act(g.view))
