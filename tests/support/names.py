"""A name server on loopback, for one name whose addresses a test can change."""

import asyncio
import contextlib
import socket
import struct

_HEADER_BYTES = 12
_IPV4 = 1


class _Names(asyncio.DatagramProtocol):
    def __init__(self, addresses):
        self._addresses = addresses

    def connection_made(self, transport):
        self._transport = transport

    def datagram_received(self, query, asker):
        question = query[_HEADER_BYTES : query.index(0, _HEADER_BYTES) + 5]
        found = self._addresses if int.from_bytes(question[-4:-2]) == _IPV4 else []
        records = [
            struct.pack(">HHHIH", 0xC000 + _HEADER_BYTES, _IPV4, 1, 0, 4) + socket.inet_aton(each)
            for each in found
        ]
        header = query[:2] + struct.pack(">5H", 0x8180, 1, len(records), 0, 0)
        self._transport.sendto(header + question + b"".join(records), asker)


@contextlib.asynccontextmanager
async def name_of(addresses):
    """Gives a gRPC target, less its port."""
    transport, _ = await asyncio.get_running_loop().create_datagram_endpoint(
        lambda: _Names(addresses), local_addr=("127.0.0.1", 0)
    )
    with contextlib.closing(transport):
        yield f"dns://127.0.0.1:{transport.get_extra_info('sockname')[1]}/replicas.test."
