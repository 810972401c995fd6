"""The functions of the C library through which the Python interpreter reaches the host.

The interpreter's own C library calls WASI preview 2, which is far larger. So these take the place
of its system calls. Their constants and structures are wasi-libc's.
"""

import stat as modes
import struct

from leitai_core.match.stops import Stop
from leitai_runner.metered.machine.files import CallError, Errno, FileType, Node
from leitai_runner.metered.machine.imports import Imports
from leitai_runner.metered.machine.system import MAX_PATH_BYTES, System, as_folder
from leitai_runner.metered.messages import StopError

ERRNO_ADDRESS = 16
_DIRENT_ADDRESS = 32
RESERVED_BYTES = 4096
"""The start of the memory, which is kept for those two."""

_TIME = struct.Struct("<qi4x")
_STAT = struct.Struct("<8xQQI20xqi4x80x")
_DIRENT = struct.Struct("<QB")
_MODES = {
    FileType.PIPE: modes.S_IFCHR | 0o600,
    FileType.DIRECTORY: modes.S_IFDIR | 0o555,
    FileType.REGULAR: modes.S_IFREG | 0o444,
}
_OPEN_DIRECTORY, _OPEN_TO_CHANGE = 0x2000, 0x1000_D001
_MAY_WRITE = 2
_ABSOLUTE_TIME = 1
_SECOND_NS = 10**9


def _fail(system: System, errno: Errno) -> int:
    system.memory.write(ERRNO_ADDRESS, errno.to_bytes(4, "little"))
    return -1


LIBC = Imports("leitai_libc", _fail)


@LIBC.add("ii:i")
def clock_gettime(system: System, clock: int, result: int) -> None:
    system.memory.write(result, _TIME.pack(*divmod(system.clock.now_ns(), _SECOND_NS)))


@LIBC.add("ii:i")
def clock_getres(system: System, clock: int, result: int) -> None:
    system.memory.write(result, _TIME.pack(0, 1))


@LIBC.add("ii:i")
def gettimeofday(system: System, result: int, zone: int) -> None:
    system.memory.write(result, struct.pack("<qq", *divmod(system.clock.now_ns() // 1000, 10**6)))


@LIBC.add("i:I")
def time(system: System, result: int) -> int:
    seconds = system.clock.now_ns() // _SECOND_NS
    if result:
        system.memory.write(result, struct.pack("<q", seconds))
    return seconds


@LIBC.add(":I")
def clock(system: System) -> int:
    return system.clock.now_ns()


@LIBC.add("i:I")
def times(system: System, result: int) -> int:
    system.memory.write(result, struct.pack("<q24x", now := system.clock.now_ns()))
    return now


@LIBC.add("iiii:i")
def clock_nanosleep(system: System, clock: int, flags: int, wanted: int, left: int) -> None:
    seconds, ns = _TIME.unpack(system.memory.at(wanted, _TIME.size))
    since = system.clock.now_ns() if flags & _ABSOLUTE_TIME else 0
    system.clock.sleep(seconds * _SECOND_NS + ns - since)


@LIBC.add("iii:i")
def pthread_cond_timedwait(system: System, condition: int, mutex: int, until: int) -> int:
    """Sleep until the timeout, since no other thread could signal the condition."""
    clock_nanosleep(system, 0, _ABSOLUTE_TIME, until, 0)
    return Errno.TIMEDOUT


@LIBC.add("ii:i")
def getentropy(system: System, buffer: int, length: int) -> None:
    system.fill_with_entropy(system.memory.at(buffer, length))


@LIBC.add(":i")
def getpid(system: System) -> int:
    return 1


@LIBC.add("i:", "_exit")
def exit_(system: System, code: int) -> None:
    raise StopError(Stop.EXITED, exit_code=code % 256)


@LIBC.add("iii:i")
def open_(system: System, path: int, flags: int, mode: int) -> int:
    if flags & _OPEN_TO_CHANGE:
        raise CallError(Errno.ROFS)
    node = _find(system, path)
    return system.open(as_folder(node) if flags & _OPEN_DIRECTORY else node)


@LIBC.add("i:i", "closedir")
def close(system: System, descriptor: int) -> None:
    system.close(descriptor)


@LIBC.add("iii:i")
def read(system: System, descriptor: int, buffer: int, length: int) -> int:
    return system.read(system.file(descriptor), system.memory.at(buffer, length))


@LIBC.add("iii:i")
def write(system: System, descriptor: int, buffer: int, length: int) -> int:
    return system.write(descriptor, system.memory.at(buffer, length))


@LIBC.add("iIi:I")
def lseek(system: System, descriptor: int, offset: int, whence: int) -> int:
    return system.seek(descriptor, offset, whence)


@LIBC.add("i:I", "__wasilibc_tell")
def tell(system: System, descriptor: int) -> int:
    return system.seek(descriptor, 0, 1)


@LIBC.add("iii:i")
def fcntl(system: System, descriptor: int, command: int, argument: int) -> None:
    """Report no flags, and ignore any that are set."""
    system.file(descriptor)


@LIBC.add("i:i")
def isatty(system: System, descriptor: int) -> int:
    return False


@LIBC.add("ii:i")
def fstat(system: System, descriptor: int, result: int) -> None:
    system.memory.write(result, _stat(system.file(descriptor).node))


@LIBC.add("ii:i", "lstat")
def stat(system: System, path: int, result: int) -> None:
    system.memory.write(result, _stat(_find(system, path)))


@LIBC.add("ii:i")
def access(system: System, path: int, mode: int) -> None:
    _find(system, path)
    if mode & _MAY_WRITE:
        raise CallError(Errno.ROFS)


@LIBC.add("i:i")
def chdir(system: System, path: int) -> None:
    system.working_folder = as_folder(_find(system, path))


@LIBC.add("ii:i")
def getcwd(system: System, buffer: int, length: int) -> int:
    if len(path := system.working_folder.path.encode()) >= length:
        return _null(system, Errno.RANGE)
    system.memory.write(buffer, path + b"\0")
    return buffer


@LIBC.add("i:i")
def opendir(system: System, path: int) -> int:
    """Return a descriptor, which serves as the pointer to a `DIR`."""
    try:
        return system.open(as_folder(_find(system, path)))
    except CallError as error:
        return _null(system, error.errno)


@LIBC.add("i:i")
def readdir(system: System, descriptor: int) -> int:
    folder = system.file(descriptor)
    if folder.position >= len(folder.node.children):
        return 0
    node = folder.node.children[folder.position]
    folder.position += 1
    system.memory.write(_DIRENT_ADDRESS, _DIRENT.pack(node.inode, node.type) + node.name + b"\0")
    return _DIRENT_ADDRESS


LIBC.refuse(Errno.ROFS, mkdir="ii:i", rename="ii:i", rmdir="i:i", unlink="i:i")
LIBC.refuse(Errno.INVAL, ioctl="iii:i", readlink="iii:i")
LIBC.refuse(Errno.NOSYS, poll="iii:i", select="iiiii:i", socket="iii:i")


def _null(system: System, errno: Errno) -> int:
    _fail(system, errno)
    return 0


def _find(system: System, path: int) -> Node:
    text = system.memory.at(path, max(0, min(MAX_PATH_BYTES + 1, system.memory.size - path)))
    return system.find(system.working_folder, bytes(text).partition(b"\0")[0])


def _stat(node: Node) -> bytes:
    return _STAT.pack(node.inode, 1, _MODES[node.type], len(node.data), 4096)
