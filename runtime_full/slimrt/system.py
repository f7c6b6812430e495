"""What the runtime asks of the operating system."""

from __future__ import annotations

import os
import sys
import time

from .errors import Fail

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable
    from typing import Any

_POLL_SECONDS = 0.05
_REPLACE_ATTEMPTS = 40
_CPU_FOLDER, _CGROUP_FOLDER, _OWN_CGROUPS = "/sys/devices/system/cpu", "/sys/fs/cgroup", "/proc/self/cgroup"
_QUOTA_FILES = ("max", "cfs_quota_us", "cfs_period_us")  # version 2 has both numbers in the first


def read_file(path: str) -> bytes:
    """Empty if it cannot be read."""
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return b""


def write_atomically(path: str, chunks: Iterable[Any]) -> None:
    """Readers see the old file or the new one, and a failure leaves the old one."""
    draft = f"{path}.{os.urandom(4).hex()}.partial"
    try:
        with open(draft, "wb") as file:
            file.writelines(chunks)
        _replace(draft, path)
    except OSError as error:
        raise Fail(f"cannot write {path}: {error.strerror}") from error
    finally:
        if os.path.exists(draft):
            os.remove(draft)


def _replace(draft: str, path: str) -> None:
    """Windows refuses for as long as a reader or a virus scanner has either file open."""
    for _ in range(_REPLACE_ATTEMPTS if os.name == "nt" else 0):
        try:
            return os.replace(draft, path)
        except PermissionError:
            time.sleep(_POLL_SECONDS)
    return os.replace(draft, path)


def wait_for_lock(descriptor: int) -> None:
    """It lasts until the descriptor is closed. Some network drives have no such lock."""
    try:
        if sys.platform == "win32":
            while not _try_windows_lock(descriptor):
                time.sleep(_POLL_SECONDS)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX)
    except (ImportError, OSError):
        pass


def _try_windows_lock(descriptor: int) -> bool:
    import msvcrt

    try:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)  # type: ignore[attr-defined]
    except PermissionError:
        return False
    return True


def usable_cpus() -> Collection[int]:
    """The logical ones that the process may run on."""
    return os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else range(os.cpu_count() or 1)


def usable_cores() -> int:
    """The physical ones that the process may run on, and that its container's quota keeps busy."""
    count = {"linux": _linux_cores, "win32": _windows_cores, "darwin": _macos_cores}.get(sys.platform)
    return (count and count()) or len(usable_cpus())


def _linux_cores() -> int:
    cores = {
        read_file(f"{_CPU_FOLDER}/cpu{cpu}/topology/thread_siblings_list") or cpu for cpu in usable_cpus()
    }
    limits = [len(cores)]
    for line in os.fsdecode(read_file(_OWN_CGROUPS)).splitlines():
        _, controllers, group = line.split(":", 2)
        # A parent's quota counts too, and in a container the root may be all that is mounted.
        parts = group.split("/") if not controllers or "cpu" in controllers.split(",") else []
        for depth in range(len(parts)):
            folder = "/".join([_CGROUP_FOLDER, controllers and "cpu", *parts[: depth + 1], "cpu."])
            match b" ".join(read_file(folder + name) for name in _QUOTA_FILES).split():
                case [quota, period] if quota.isdigit():
                    limits.append(-(-int(quota) // int(period)))
    return min(limits)


def _windows_cores() -> int:
    """Within the process's group of at most 64 CPUs."""
    from ctypes import WinDLL, byref, c_uint32, c_uint64, c_void_p  # type: ignore[attr-defined]

    kernel32, allowed, this_process = WinDLL("kernel32"), c_uint64(), c_void_p(-1)
    kernel32.GetProcessAffinityMask(this_process, byref(allowed), byref(c_uint64()))
    # Each record starts with a mask of CPUs and their relationship, which is 0 if they share a core.
    records = (c_uint64 * 4 * 1024)()
    kernel32.GetLogicalProcessorInformation(records, byref(c_uint32(32 * len(records))))
    return sum(1 for mask, relationship, *_ in records if mask & allowed.value and not relationship % 2**32)


def _macos_cores() -> int:
    from ctypes import CDLL, byref, c_int, c_size_t

    count = c_int()
    CDLL(None).sysctlbyname(b"hw.physicalcpu", byref(count), byref(c_size_t(4)), None, c_size_t())
    return count.value


def stamp(file: str | int) -> tuple[int, ...]:
    """What changes when a file is written or replaced. Renaming and linking leave the first two alone."""
    try:
        status = os.stat(file)
    except OSError:
        return ()
    # On Windows, since Python 3.12, a path and a descriptor give different times as st_ctime.
    changed = getattr(status, "st_birthtime_ns", status.st_ctime_ns)
    return status.st_size, status.st_mtime_ns, status.st_ino, changed
