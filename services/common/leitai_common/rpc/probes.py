"""Serves Prometheus metrics and health probes, in threads that answer even if the loop is stuck."""

import contextlib
import socket
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from wsgiref.simple_server import WSGIRequestHandler, make_server
from wsgiref.types import StartResponse, WSGIEnvironment

import prometheus_client
from prometheus_client.exposition import ThreadingWSGIServer

from leitai_common.rpc.addresses import cannot_listen, join_address


class _Handler(WSGIRequestHandler):
    timeout = 30

    def log_message(self, *args: object) -> None:
        """Keep scrapes out of the log."""


@contextlib.contextmanager
def serve_probes(bind: str, port: int, probes: Mapping[str, Callable[[], bool]]) -> Iterator[str]:
    """Start the server, and yield the metrics' URL. `probes` maps each path to its check."""
    prometheus_client.disable_created_metrics()  # type: ignore[no-untyped-call]
    metrics = prometheus_client.make_wsgi_app()

    def answer(request: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        if (probe := probes.get(request["PATH_INFO"])) is None:
            page: Iterable[bytes] = metrics(request, respond)
            return page
        status = "200 OK" if probe() else "503 Service Unavailable"
        respond(status, [("Content-Type", "text/plain")])
        return [f"{status}\n".encode()]

    class Server(ThreadingWSGIServer):
        address_family = socket.AF_INET6 if ":" in bind else socket.AF_INET

    try:
        server = make_server(bind, port, answer, Server, _Handler)
    except (OSError, OverflowError):
        raise cannot_listen(bind, port) from None
    with server:
        threading.Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
        try:
            yield f"http://{join_address(bind, server.server_port)}/metrics"
        finally:
            server.shutdown()
