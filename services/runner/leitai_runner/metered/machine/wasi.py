"""WASI preview 1, the interface of a `.wasm` bot. A function that returns None has succeeded."""

import struct
from collections.abc import Iterator

from leitai_core.match.stops import Stop
from leitai_runner.metered.machine.clock import ITEM_NS
from leitai_runner.metered.machine.files import CallError, Errno, FileType, Node
from leitai_runner.metered.machine.imports import Imports
from leitai_runner.metered.machine.system import ROOT, STDIN, OpenFile, System, as_folder
from leitai_runner.metered.messages import StopError

WASI = Imports("wasi_snapshot_preview1", lambda system, errno: errno)

_U32, _U64 = struct.Struct("<I").pack, struct.Struct("<Q").pack
_IOVEC = struct.Struct("<II")
_FDSTAT = struct.Struct("<B7xQQ")
_FILESTAT = struct.Struct("<8xQB7xQQ24x")
_DIRENT = struct.Struct("<QQIB3x")
_SUBSCRIPTION = struct.Struct("<QB7xI4xQ8xH6x")
_EVENT = struct.Struct("<Q2xB5xQ8x")
_MAX_ITEMS = 1024
_ALL_RIGHTS, _RIGHT_TO_WRITE = (1 << 30) - 1, 1 << 6
_OPEN_DIRECTORY, _OPEN_TO_CHANGE = 0b0010, 0b1101
_EVENT_CLOCK, _EVENT_READ = 0, 1
_ABSOLUTE_TIME = 1


@WASI.add("ii:i")
def args_sizes_get(system: System, count: int, size: int) -> None:
    system.memory.write(count, _U32(len(system.arguments)))
    system.memory.write(size, _U32(sum(map(len, _arguments(system)))))


@WASI.add("ii:i")
def args_get(system: System, pointers: int, buffer: int) -> None:
    for number, argument in enumerate(_arguments(system)):
        system.memory.write(buffer, argument)
        system.memory.write(pointers + 4 * number, _U32(buffer))
        buffer += len(argument)


@WASI.add("ii:i")
def environ_sizes_get(system: System, count: int, size: int) -> None:
    system.memory.write(count, _U32(0))
    system.memory.write(size, _U32(0))


@WASI.add("ii:i")
def environ_get(system: System, pointers: int, buffer: int) -> None:
    """Write nothing, since there are no variables."""


@WASI.add("ii:i")
def clock_res_get(system: System, clock: int, result: int) -> None:
    system.memory.write(result, _U64(1))


@WASI.add("iIi:i")
def clock_time_get(system: System, clock: int, precision: int, result: int) -> None:
    system.memory.write(result, _U64(system.clock.now_ns()))


@WASI.add("ii:i")
def random_get(system: System, buffer: int, length: int) -> None:
    system.fill_with_entropy(system.memory.at(buffer, length))


@WASI.add("i:")
def proc_exit(system: System, code: int) -> None:
    raise StopError(Stop.EXITED, exit_code=code % 256)


@WASI.add(":i")
def sched_yield(system: System) -> None:
    """Do nothing, since there are no other threads."""


@WASI.add("iiii:i")
def poll_oneoff(system: System, given: int, events: int, count: int, result: int) -> None:
    """Wait for an event. Input comes only after an answer, so a timeout always comes first."""
    if not count:
        raise CallError(Errno.INVAL)
    subscriptions, now = list(_items(system, _SUBSCRIPTION, given, count)), system.clock.now_ns()
    waits = {}
    for number, (_, kind, descriptor, timeout, flags) in enumerate(subscriptions):
        if kind == _EVENT_CLOCK:
            waits[number] = max(0, timeout - now) if flags & _ABSOLUTE_TIME else timeout
        elif (kind, descriptor) != (_EVENT_READ, STDIN) or system.console.has_input:
            waits[number] = 0
    if not waits:
        system.console.wait_for_input()
        waits = dict.fromkeys(range(count), 0)
    system.clock.sleep(shortest := min(waits.values()))
    ready = [subscriptions[number] for number, wait in waits.items() if wait == shortest]
    system.memory.write(events, b"".join(_EVENT.pack(key, kind, 1) for key, kind, *_ in ready))
    system.memory.write(result, _U32(len(ready)))


@WASI.add("iiii:i")
def fd_read(system: System, descriptor: int, vectors: int, count: int, result: int) -> None:
    _read(system, system.file(descriptor), vectors, count, result)


@WASI.add("iiiIi:i")
def fd_pread(system: System, descriptor: int, vectors: int, count: int, at: int, out: int) -> None:
    _read(system, OpenFile(system.file(descriptor).node, at), vectors, count, out)


@WASI.add("iiii:i")
def fd_write(system: System, descriptor: int, vectors: int, count: int, result: int) -> None:
    written = sum(system.write(descriptor, each) for each in _buffers(system, vectors, count))
    system.memory.write(result, _U32(written % 2**32))


@WASI.add("iIii:i")
def fd_seek(system: System, descriptor: int, offset: int, whence: int, result: int) -> None:
    system.memory.write(result, _U64(system.seek(descriptor, offset, whence)))


@WASI.add("ii:i")
def fd_tell(system: System, descriptor: int, result: int) -> None:
    system.memory.write(result, _U64(system.file(descriptor).position))


@WASI.add("i:i")
def fd_close(system: System, descriptor: int) -> None:
    system.close(descriptor)


@WASI.add("i:i", "fd_datasync")
def fd_sync(system: System, descriptor: int) -> None:
    system.file(descriptor)


@WASI.add("ii:i")
def fd_fdstat_get(system: System, descriptor: int, result: int) -> None:
    node = system.file(descriptor).node
    # wasi-libc asks for no right that a folder does not pass on, and would then not be refused.
    system.memory.write(result, _FDSTAT.pack(node.type, _ALL_RIGHTS, _ALL_RIGHTS))


@WASI.add("ii:i")
def fd_filestat_get(system: System, descriptor: int, result: int) -> None:
    system.memory.write(result, _filestat(system.file(descriptor).node))


@WASI.add("ii:i")
def fd_prestat_get(system: System, descriptor: int, result: int) -> None:
    if descriptor != ROOT:
        raise CallError(Errno.BADF)
    system.memory.write(result, _U32(0) + _U32(len("/")))


@WASI.add("iii:i")
def fd_prestat_dir_name(system: System, descriptor: int, buffer: int, length: int) -> None:
    if descriptor != ROOT:
        raise CallError(Errno.BADF)
    system.memory.write(buffer, b"/"[:length])


@WASI.add("iiiIi:i")
def fd_readdir(system: System, descriptor: int, buffer: int, size: int, at: int, out: int) -> None:
    children, entries = as_folder(system.file(descriptor).node).children, bytearray()
    for number in range(at, len(children)):
        if len(entries) >= size:
            break
        system.clock.charge(ITEM_NS)
        node = children[number]
        entries += _DIRENT.pack(number + 1, node.inode, len(node.name), node.type) + node.name
    system.memory.write(buffer, memoryview(entries)[:size])
    system.memory.write(out, _U32(min(size, len(entries))))


@WASI.add("iiiii:i")
def path_filestat_get(
    system: System, folder: int, flags: int, path: int, length: int, result: int
) -> None:
    system.memory.write(result, _filestat(_find(system, folder, path, length)))


@WASI.add("iiiiiIIii:i")
def path_open(system: System, folder: int, *arguments: int) -> None:
    _, path, length, flags, rights, _, _, result = arguments
    if flags & _OPEN_TO_CHANGE:
        raise CallError(Errno.ROFS)
    node = _find(system, folder, path, length)
    if rights & _RIGHT_TO_WRITE and node.type is FileType.REGULAR:
        raise CallError(Errno.ROFS)
    opened = system.open(as_folder(node) if flags & _OPEN_DIRECTORY else node)
    system.memory.write(result, _U32(opened))


WASI.refuse(
    Errno.ROFS,
    fd_allocate="iII:i",
    fd_filestat_set_size="iI:i",
    fd_filestat_set_times="iIIi:i",
    fd_pwrite="iiiIi:i",
    path_create_directory="iii:i",
    path_filestat_set_times="iiiiIIi:i",
    path_link="iiiiiii:i",
    path_remove_directory="iii:i",
    path_rename="iiiiii:i",
    path_symlink="iiiii:i",
    path_unlink_file="iii:i",
)
WASI.refuse(Errno.INVAL, path_readlink="iiiiii:i")
WASI.refuse(
    Errno.NOSYS,
    fd_advise="iIIi:i",
    fd_fdstat_set_flags="ii:i",
    fd_fdstat_set_rights="iII:i",
    fd_renumber="ii:i",
    proc_raise="i:i",
    sock_accept="iii:i",
    sock_recv="iiiiii:i",
    sock_send="iiiii:i",
    sock_shutdown="ii:i",
)


def _arguments(system: System) -> list[bytes]:
    system.clock.charge(ITEM_NS * len(system.arguments))
    return [each.encode() + b"\0" for each in system.arguments]


def _items(
    system: System, layout: struct.Struct, pointer: int, count: int
) -> Iterator[tuple[int, ...]]:
    if count > _MAX_ITEMS:
        raise CallError(Errno.INVAL)
    system.clock.charge(count * ITEM_NS)
    return layout.iter_unpack(bytes(system.memory.at(pointer, count * layout.size)))


def _buffers(system: System, vectors: int, count: int) -> list[memoryview]:
    return [system.memory.at(*each) for each in _items(system, _IOVEC, vectors, count)]


def _read(system: System, file: OpenFile, vectors: int, count: int, result: int) -> None:
    total = 0
    for buffer in _buffers(system, vectors, count):
        # Waiting for more input would end the turn.
        if total and file.node.type is FileType.PIPE and not system.console.has_input:
            break
        total += system.read(file, buffer)
    system.memory.write(result, _U32(total))


def _find(system: System, folder: int, path: int, length: int) -> Node:
    return system.find(system.file(folder).node, system.memory.at(path, length))


def _filestat(node: Node) -> bytes:
    return _FILESTAT.pack(node.inode, node.type, 1, len(node.data))
