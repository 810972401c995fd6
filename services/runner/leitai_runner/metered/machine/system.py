"""The system calls of one running bot, and what each costs. `wasi` and `libc` give it access."""

import hashlib
import itertools
from dataclasses import dataclass

from leitai_runner.metered.machine import clock as prices
from leitai_runner.metered.machine.clock import Clock
from leitai_runner.metered.machine.console import Console
from leitai_runner.metered.machine.files import CallError, Errno, FileSystem, FileType, Node
from leitai_runner.metered.machine.memory import Memory

STDIN, STDOUT, STDERR, ROOT = range(4)
MAX_PATH_BYTES = 1024
_MAX_OPEN_FILES = 256
_CHUNK_BYTES = 64 << 10
"""Large buffers are handled in chunks, so that the host never needs a copy of a whole one."""
_STREAMS = [Node(name, FileType.PIPE) for name in ("stdin", "stdout", "stderr")]


@dataclass(slots=True)
class OpenFile:
    node: Node
    position: int = 0


class System:
    def __init__(
        self,
        clock: Clock,
        memory: Memory,
        console: Console,
        files: FileSystem,
        arguments: list[str],
        seed: int,
    ) -> None:
        self.clock = clock
        self.memory = memory
        self.console = console
        self.arguments = arguments
        self.working_folder = files.root
        self._files = files
        self._open = dict(enumerate(map(OpenFile, [*_STREAMS, files.root])))
        self._entropy = (f"{seed}:{number}".encode() for number in itertools.count())

    def fill_with_entropy(self, buffer: memoryview) -> None:
        for start in range(0, len(buffer), _CHUNK_BYTES):
            chunk = buffer[start : start + _CHUNK_BYTES]
            self.clock.charge(len(chunk) * prices.RANDOM_BYTE_NS)
            chunk[:] = hashlib.shake_256(next(self._entropy)).digest(len(chunk))

    def file(self, descriptor: int) -> OpenFile:
        if descriptor not in self._open:
            raise CallError(Errno.BADF)
        return self._open[descriptor]

    def find(self, folder: Node, path: bytes | memoryview) -> Node:
        if len(path) > MAX_PATH_BYTES:
            raise CallError(Errno.NAMETOOLONG)
        self.clock.charge(prices.ITEM_NS + len(path) * prices.PATH_BYTE_NS)
        return self._files.find(as_folder(folder), str(path, "utf-8", "replace"))

    def open(self, node: Node) -> int:
        if len(self._open) == _MAX_OPEN_FILES:
            raise CallError(Errno.MFILE)
        descriptor = next(it for it in itertools.count(ROOT + 1) if it not in self._open)
        self._open[descriptor] = OpenFile(node)
        return descriptor

    def close(self, descriptor: int) -> None:
        self.file(descriptor)
        del self._open[descriptor]

    def read(self, file: OpenFile, buffer: memoryview) -> int:
        data: bytes | bytearray | memoryview
        if file.node is _STREAMS[STDIN]:
            data = self.console.read(len(buffer)) if buffer else b""
        elif file.node.type is FileType.REGULAR:
            data = memoryview(file.node.data)[file.position : file.position + len(buffer)]
            file.position += len(data)
        else:
            raise CallError(Errno.ISDIR if file.node.type is FileType.DIRECTORY else Errno.BADF)
        self.clock.charge(len(data) * prices.READ_BYTE_NS)
        buffer[: len(data)] = data
        return len(data)

    def write(self, descriptor: int, data: memoryview) -> int:
        self.file(descriptor)
        if descriptor not in (STDOUT, STDERR):
            raise CallError(Errno.BADF)
        write = self.console.write if descriptor == STDOUT else self.console.log
        for start in range(0, len(data), _CHUNK_BYTES):
            chunk = data[start : start + _CHUNK_BYTES]
            self.clock.charge(len(chunk) * prices.WRITTEN_BYTE_NS)
            write(bytes(chunk))
        return len(data)

    def seek(self, descriptor: int, offset: int, whence: int) -> int:
        """Move a file's position, and return it. `offset` is 64 bits in two's complement."""
        file = self.file(descriptor)
        if file.node.type is FileType.PIPE:
            raise CallError(Errno.SPIPE)
        origins = 0, file.position, len(file.node.data)
        if whence >= len(origins) or (position := (origins[whence] + offset) % 2**64) >= 2**63:
            raise CallError(Errno.INVAL)
        file.position = position
        return position


def as_folder(node: Node) -> Node:
    if node.type is not FileType.DIRECTORY:
        raise CallError(Errno.NOTDIR)
    return node
