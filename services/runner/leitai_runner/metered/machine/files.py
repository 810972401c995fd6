"""A read-only file system in memory, whose order, times and numbers are the same everywhere."""

import enum
import posixpath
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field


class Errno(enum.IntEnum):
    """WASI's error numbers."""

    BADF = 8
    INVAL = 28
    ISDIR = 31
    MFILE = 33
    NAMETOOLONG = 37
    NOENT = 44
    NOSYS = 52
    NOTDIR = 54
    RANGE = 68
    ROFS = 69
    SPIPE = 70
    TIMEDOUT = 73


class FileType(enum.IntEnum):
    """WASI's file types. The standard streams are pipes, for which it has no type."""

    PIPE = 0
    DIRECTORY = 3
    REGULAR = 4


class CallError(Exception):
    """A call to the host failed, in a way that the bot is told about."""

    def __init__(self, errno: Errno) -> None:
        self.errno = errno


@dataclass(slots=True)
class Node:
    path: str
    type: FileType
    data: bytes | memoryview = b""
    children: list["Node"] = field(default_factory=list)

    @property
    def name(self) -> bytes:
        return posixpath.basename(self.path).encode()

    @property
    def inode(self) -> int:
        """Depends on the path alone, so that adding a file changes nothing about the others."""
        return 1 + zlib.crc32(self.path.encode())


class FileSystem:
    def __init__(self, files: Mapping[str, bytes | memoryview]) -> None:
        """`files` is by absolute path."""
        self.root = Node("/", FileType.DIRECTORY)
        self._nodes = {"/": self.root}
        for path in sorted(files):
            self._add(Node(path, FileType.REGULAR, files[path]))

    def find(self, folder: Node, path: str) -> Node:
        """Return the node at a path, relative to `folder`. As on Unix, `/..` is `/`."""
        absolute = "/" + posixpath.normpath(posixpath.join(folder.path, path)).lstrip("/")
        if not path or absolute not in self._nodes:
            raise CallError(Errno.NOENT)
        return self._nodes[absolute]

    def _add(self, node: Node) -> None:
        parent = posixpath.dirname(node.path)
        if parent not in self._nodes:
            self._add(Node(parent, FileType.DIRECTORY))
        self._nodes[node.path] = node
        self._nodes[parent].children.append(node)
