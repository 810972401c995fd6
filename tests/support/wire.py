"""Both ends of a match, spoken by hand over real sockets."""

import json

import grpc

from leitai.v1 import referee_pb2 as control
from leitai.v1 import seat_pb2 as pb
from leitai.v1.referee_pb2_grpc import RefereeServiceStub
from leitai_common.rpc.client import receive


def spec(game, **changes):
    board = game.release.board(game.release.cartridge.maps[0]).decode()
    seats = [control.SeatSpec(name="a"), control.SeatSpec(name="b")]
    terms = {"game": game.name, "board_json": board, "seats": seats, "max_turns": 5}
    terms |= {"release_digest": game.release.digest, "turn_ms": 60_000, "startup_ms": 60_000}
    return control.MatchSpec(**terms | changes)


class OpenMatch:
    @classmethod
    async def open(cls, referee, spec, *replay_chunks):
        self = cls()
        self.call = RefereeServiceStub(referee.channel).OpenMatch(metadata=referee.metadata)
        await self.call.write(control.OpenMatchRequest(spec=spec))
        for chunk in replay_chunks:
            await self.report(replay_chunk=chunk)
        self.opened = (await referee.read(self.call)).opened
        return self

    async def join(self, seat):
        bot = WireBot(self.opened.bot_address)
        await bot.send(join=pb.Join(ticket=self.opened.tickets[seat]))
        bot.start = (await bot.receive()).start
        await bot.send(ready=pb.Ready())
        return bot

    async def join_both(self):
        return await self.join(0), await self.join(1)

    async def report(self, **message):
        await self.call.write(control.OpenMatchRequest(**message))

    async def outcome(self):
        """The last status, and the replay if there is one."""
        self.replay = b""
        while (response := await receive(self.call)) is not None:
            self.replay += response.replay_chunk
            if response.HasField("status"):
                status = response.status
        return status, json.loads(self.replay or "null")


class WireBot:
    def __init__(self, address):
        self.channel = grpc.aio.insecure_channel(address)
        self.call = self.channel.stream_stream(
            "/leitai.v1.SeatService/Play", response_deserializer=pb.PlayResponse.FromString
        )()
        self.heard = []

    async def send(self, **message):
        await self.call.write(pb.PlayRequest(**message).SerializeToString())

    async def act(self, tick, action="", **more):
        await self.send(action=pb.Action(tick=tick, action_json=action, **more))

    async def receive(self):
        self.heard.append(await self.call.read())
        return self.heard[-1]

    async def observe(self):
        response = await self.receive()
        assert response.HasField("observation"), response
        return response.observation

    async def play(self, action=""):
        """Give one answer to every observation, and return the end."""
        while not (response := await self.receive()).HasField("end"):
            await self.act(response.observation.tick, action)
        await self.channel.close()
        return response.end


async def play_on(socket):
    """Pass every turn over a WebSocket, and return the last message."""
    async for text in socket:
        if (message := json.loads(text))["t"] == "obs":
            await socket.send(json.dumps({"t": "act", "tick": message["tick"]}))
    return message
