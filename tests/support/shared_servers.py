"""Servers that all of a run's workers share.

The run's first process starts each when a test first asks for it, and stops them all at the end.
"""

import contextlib
import functools
import os
import threading
import traceback
from multiprocessing.connection import Client, Listener

import pytest

_ADDRESS = "TEST_SHARED_SERVERS"


def shared(server):
    """What the context manager `server()` gives, by way of a pickle."""
    with Client(os.environ[_ADDRESS]) as connection:
        connection.send(server)
        given, failure = connection.recv()
    if failure:
        pytest.fail(failure, pytrace=False)
    return given


@contextlib.contextmanager
def sharing():
    with Listener() as listener:
        os.environ[_ADDRESS] = listener.address
        # One thread for the whole run, since a server is killed when the one that started it ends.
        thread = threading.Thread(target=_serve, args=[listener], daemon=True)
        thread.start()
        try:
            yield
        finally:
            shared(None)
            thread.join()


def _serve(listener):
    with contextlib.ExitStack() as running:

        @functools.cache
        def start(server):
            try:
                return server and running.enter_context(server()), None
            except Exception:
                return None, traceback.format_exc()

        server = True
        while server:
            # A worker may be interrupted while it waits.
            with listener.accept() as connection, contextlib.suppress(EOFError, ConnectionError):
                server = connection.recv()
                connection.send(start(server))
