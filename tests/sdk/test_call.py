import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

from leitai._call import BrokenCallError, Call
from tests.support.command import wait_until


def echo(requests, context):
    for message in requests:
        if message == b"end":
            return
        if message == b"fail":
            context.abort(grpc.StatusCode.INTERNAL, "It was asked to fail.")
        yield message


@pytest.fixture
def open_call():
    server = grpc.server(ThreadPoolExecutor(1, "server"))
    handlers = {"Echo": grpc.stream_stream_rpc_method_handler(echo)}
    server.add_registered_method_handlers("Test", handlers)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    yield lambda: Call(f"127.0.0.1:{port}", "/Test/Echo", [("grpc.enable_http_proxy", 0)])
    server.stop(None)


def test_one_thread_may_write_while_another_waits_to_read(open_call):
    with ThreadPoolExecutor(1) as reader, open_call() as call:
        for number in range(200):
            reading = reader.submit(call.read)
            call.write(message := str(number).encode())
            assert reading.result(timeout=30) == message


def test_a_call_that_the_server_ends_reads_as_none(open_call):
    with open_call() as call:
        call.write(b"end")
        assert call.read() is None


def test_after_a_failure_writes_are_dropped_and_reads_give_the_reason(open_call):
    with open_call() as call:
        for _ in range(2):
            call.write(b"fail")
            with pytest.raises(BrokenCallError, match="asked to fail"):
                call.read()


def test_closing_ends_a_pending_read_and_leaves_no_thread(open_call):
    before = set(threading.enumerate())
    with ThreadPoolExecutor(1) as reader, open_call() as call:
        reading = reader.submit(call.read)
    assert isinstance(reading.exception(), BrokenCallError)
    wait_until(lambda: all("server" in each.name for each in set(threading.enumerate()) - before))
