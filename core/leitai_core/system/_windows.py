"""Windows' job objects and access control lists, through pywin32."""

import contextlib
import functools
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

import pywintypes
import win32api
import win32con
import win32file
import win32job
import win32security

assert sys.platform == "win32"

_POLL_SECONDS = 0.002
_KILL_SECONDS = 10
_TICKS_A_MS = 10_000
_SYSTEM, _ADMINISTRATORS = "S-1-5-18", "S-1-5-32-544"
_WHOEVER_OWNS_IT = {"S-1-3-0", "S-1-3-4"}


@contextlib.contextmanager
def _os_errors(path: Path | None = None) -> Iterator[None]:
    """Turn pywin32's errors into the `OSError`s that Python's own calls raise."""
    try:
        yield
    except pywintypes.error as error:
        raise OSError(None, error.strerror, path and str(path), error.winerror) from None


class Job:
    """A job object: it holds processes and all that they start, and kills them when it is closed.

    Windows closes it when this process ends, however that happens.
    """

    def __init__(self, memory_bytes: int | None = None) -> None:
        # pywin32's stubs say that it returns nothing.
        self._handle: Any = cast("Any", win32job).CreateJobObject(None, "")
        limits = self._query(win32job.JobObjectExtendedLimitInformation)
        limits["BasicLimitInformation"]["LimitFlags"] = (
            win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            # Otherwise a process that crashes waits for someone to close a dialog.
            | win32job.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
            | (win32job.JOB_OBJECT_LIMIT_PROCESS_MEMORY if memory_bytes else 0)
        )
        limits["ProcessMemoryLimit"] = memory_bytes or 0
        with _os_errors():
            win32job.SetInformationJobObject(
                self._handle, win32job.JobObjectExtendedLimitInformation, limits
            )

    def add(self, pid: int) -> None:
        rights = win32con.PROCESS_SET_QUOTA | win32con.PROCESS_TERMINATE
        with _os_errors():
            win32job.AssignProcessToJobObject(self._handle, win32api.OpenProcess(rights, 0, pid))

    def pids(self) -> list[int]:
        return list(self._query(win32job.JobObjectBasicProcessIdList))

    def kill(self, exit_code: int) -> None:
        """Kill every process, and wait until they are gone, so that their files can be deleted."""
        with _os_errors():
            win32job.TerminateJobObject(self._handle, exit_code)
        give_up_at = time.monotonic() + _KILL_SECONDS
        while self._totals()["ActiveProcesses"] and time.monotonic() < give_up_at:
            time.sleep(_POLL_SECONDS)

    def usage(self) -> tuple[int, int]:
        """Return the CPU milliseconds of all its processes, and the peak memory of the largest."""
        totals = self._totals()
        peak = self._query(win32job.JobObjectExtendedLimitInformation)["PeakProcessMemoryUsed"]
        return (totals["TotalUserTime"] + totals["TotalKernelTime"]) // _TICKS_A_MS, peak

    def _totals(self) -> Any:
        return self._query(win32job.JobObjectBasicAccountingInformation)

    def _query(self, kind: int) -> Any:
        with _os_errors():
            return win32job.QueryInformationJobObject(self._handle, kind)


def create_private_file(path: Path) -> None:
    with _os_errors(path):
        win32file.CreateFile(
            str(path), win32con.GENERIC_WRITE, 0, _private(), win32con.CREATE_NEW, 0, None
        ).Close()


def create_private_folder(folder: Path) -> None:
    with _os_errors(folder):
        win32file.CreateDirectory(str(folder), _private())


def has_trusted_owner(path: Path) -> bool:
    return _text(_security(path).GetSecurityDescriptorOwner()) in _trusted()


def admits_only_trusted(path: Path) -> bool:
    # A file with no list at all, as on a FAT drive, is open to everyone.
    if (acl := _security(path).GetSecurityDescriptorDacl()) is None:
        return False
    entries = map(acl.GetAce, range(acl.GetAceCount()))
    denied = win32security.ACCESS_DENIED_ACE_TYPE
    admitted = {_text(sid) for (kind, _), *_, sid in entries if kind != denied}
    return admitted <= _trusted() | _WHOEVER_OWNS_IT


def _private() -> Any:
    """Return attributes that give full access to the trusted accounts, and inherit no other."""
    entries = "".join(f"(A;OICI;FA;;;{sid})" for sid in sorted(_trusted()))
    attributes = win32security.SECURITY_ATTRIBUTES()
    attributes.bInheritHandle = False
    attributes.SECURITY_DESCRIPTOR = (
        win32security.ConvertStringSecurityDescriptorToSecurityDescriptor(
            f"D:P{entries}", win32security.SDDL_REVISION_1
        )
    )
    return attributes


@functools.cache
def _trusted() -> set[str]:
    """Return this user's id, and those of the accounts that are to Windows what root is to Unix."""
    token = win32security.OpenProcessToken(win32api.GetCurrentProcess(), win32con.TOKEN_QUERY)
    user, _ = win32security.GetTokenInformation(token, win32security.TokenUser)
    return {_text(user), _SYSTEM, _ADMINISTRATORS}


def _security(path: Path) -> Any:
    parts = win32security.OWNER_SECURITY_INFORMATION | win32security.DACL_SECURITY_INFORMATION
    with _os_errors(path):
        return win32security.GetFileSecurity(str(path), parts)


def _text(sid: Any) -> str:
    return "" if sid is None else win32security.ConvertSidToStringSid(sid)
