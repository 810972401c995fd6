import contextlib
import random
import socket
import threading

from hyperframe.frame import DataFrame, HeadersFrame
from hypothesis import given
from hypothesis import strategies as st

from leitai_common.rpc.addresses import LOOPBACK
from leitai_runner.sandbox.http2 import PREFACE, FrameReader
from leitai_runner.sandbox.relay import Relay

FRAMES = st.tuples(st.sampled_from([DataFrame, HeadersFrame]), st.binary(max_size=30))


@given(st.lists(FRAMES), st.integers(1, 50))
def test_frames_are_counted_however_the_bytes_are_cut(frames, size):
    data = PREFACE + b"".join(kind(1, data=body).serialize() for kind, body in frames)
    reader = FrameReader(from_client=True)
    found = [each for at in range(0, len(data), size) for each in reader.feed(data[at : at + size])]
    assert [type(each) for each in found] == [kind for kind, _ in frames]


def test_a_connection_that_is_not_read_loses_nothing_and_holds_up_no_other():
    flood = random.randbytes(8 << 20)
    with contextlib.ExitStack() as stack:
        referee = stack.enter_context(socket.create_server((LOOPBACK, 0)))
        inside = socket.create_server((LOOPBACK, 0))
        relay = Relay(inside, f"{LOOPBACK}:{referee.getsockname()[1]}")
        referee.accept()[0].close()
        relay.probe.stop()

        def connection():
            bot = stack.enter_context(socket.create_connection(inside.getsockname()))
            return bot, stack.enter_context(referee.accept()[0])

        (slow, its_seat), (quick, other_seat) = connection(), connection()
        threading.Thread(target=its_seat.sendall, args=[flood], daemon=True).start()
        for _ in range(200):
            other_seat.sendall(b".")
            assert quick.recv(1) == b"."
        with slow.makefile("rb") as stream:
            assert stream.read(len(flood)) == flood


def test_an_invalid_frame_closes_the_connection_and_is_not_the_sandboxs_fault():
    data_on_stream_zero = bytes(9)
    with socket.create_server((LOOPBACK, 0)) as referee:
        inside = socket.create_server((LOOPBACK, 0))
        relay = Relay(inside, f"{LOOPBACK}:{referee.getsockname()[1]}")
        with socket.create_connection(inside.getsockname()) as bot:
            bot.sendall(PREFACE + data_on_stream_zero)
            assert bot.recv(1) == b""
        relay.probe.stop()
    assert relay.fault is None
