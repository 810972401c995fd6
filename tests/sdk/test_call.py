from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

from leitai._call import Call


@pytest.fixture
def echo():
    handler = grpc.stream_stream_rpc_method_handler(lambda requests, context: requests)
    server = grpc.server(ThreadPoolExecutor(1))
    server.add_registered_method_handlers("Test", {"Echo": handler})
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    with grpc.insecure_channel(f"127.0.0.1:{port}", [("grpc.enable_http_proxy", 0)]) as channel:
        yield Call(channel, "/Test/Echo")
    server.stop(None)


def test_one_thread_may_write_while_another_waits_to_read(echo):
    threads = ThreadPoolExecutor(2)
    for number in range(1000):
        message = str(number).encode()
        reading, writing = threads.submit(echo.read), threads.submit(echo.write, message)
        assert reading.result(timeout=30) == message
        writing.result(timeout=30)
    threads.shutdown()
