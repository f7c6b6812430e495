"""The default number of threads, on made-up machines, and the copies of a library that lies in a zip."""

import os
import sys

import pytest

from slimrt import system
from slimrt.providers.native import bundled
from slimrt_builder.outputs.folder import write_tree

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="tests/portability has the other systems")

# Eight cores, each with two logical CPUs.
TOPOLOGY = {f"cpu/cpu{cpu}/topology/thread_siblings_list": f"{cpu % 8},{cpu % 8 + 8}\n" for cpu in range(16)}
V2, V1 = "0::/pods/app\n", "4:cpuset:/other\n3:cpu,cpuacct:/docker/app\n0::/\n"


def v1_quota(group, quota):
    return {
        f"cgroup/cpu/{group}cpu.cfs_quota_us": f"{quota}\n",
        f"cgroup/cpu/{group}cpu.cfs_period_us": "100\n",
    }


@pytest.mark.parametrize(
    ("cpus", "files", "cores"),
    [
        pytest.param(range(16), TOPOLOGY, 8, id="physical"),
        pytest.param([0, 1, 8], TOPOLOGY, 2, id="affinity"),
        pytest.param(range(3), {}, 3, id="no sysfs"),
        pytest.param(range(16), {"own": V2, "cgroup/pods/app/cpu.max": "max 100\n"}, 16, id="no quota"),
        pytest.param(range(16), {"own": V2, "cgroup/pods/app/cpu.max": "250 100\n"}, 3, id="quota"),
        pytest.param(range(16), {"own": V2, "cgroup/pods/cpu.max": "10 100\n"}, 1, id="parent's quota"),
        pytest.param(range(16), {"own": "0::/\n", "cgroup/cpu.max": "200 100\n"}, 2, id="namespace"),
        pytest.param(range(2), {"own": "0::/\n", "cgroup/cpu.max": "800 100\n"}, 2, id="ample quota"),
        pytest.param(range(16), {"own": V1, **v1_quota("docker/app/", 400)}, 4, id="v1"),
        pytest.param(range(16), {"own": V1, **v1_quota("", 200)}, 2, id="v1 in a container"),
        pytest.param(
            range(16), {"own": V1, **v1_quota("", -1), **v1_quota("other/", 100)}, 16, id="v1, none"
        ),
    ],
)
def test_usable_cores(cpus, files, cores, tmp_path, monkeypatch):
    write_tree(tmp_path, {name: text.encode() for name, text in files.items()})
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: set(cpus))
    for name, path in ("_CPU_FOLDER", "cpu"), ("_CGROUP_FOLDER", "cgroup"), ("_OWN_CGROUPS", "own"):
        monkeypatch.setattr(system, name, str(tmp_path / path))
    assert system.usable_cores() == cores


def test_copy_in_the_cache_is_private_and_is_checked_before_use(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    path = bundled._copy_in_cache(b"code")
    (copy,) = tmp_path.glob(".cache/slimrt/*")
    assert copy.parent.stat().st_mode & 0o777 == 0o700
    copy.write_bytes(b"cut")
    assert bundled._copy_in_cache(b"code") == path == str(copy)
    assert copy.read_bytes() == b"code"
    assert bundled._copy_in_cache(b"other code") != path


def test_copies_in_memory_have_paths_of_their_own():
    paths = [bundled._copy_in_memory(content) for content in (b"one", b"two")]
    assert [*map(system.read_file, paths)] == [b"one", b"two"]
