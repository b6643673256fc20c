"""How much memory there is to use."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

# Linux limits the memory of a container or a SLURM job through its control group.
OWN_CGROUPS = Path("/proc/self/cgroup")
CGROUP_ROOT = Path("/sys/fs/cgroup")


def machine_memory() -> int:
    """The bytes that all processes may take together: free memory, or the limit of a container or a job."""
    return min([psutil.virtual_memory().available, *_cgroup_limits()])


def _cgroup_limits() -> Iterator[int]:
    """The limits of this process's control group and of each group above it, since all of them apply."""
    if not OWN_CGROUPS.exists():
        return
    for line in OWN_CGROUPS.read_text().splitlines():
        _, controllers, group = line.split(":", 2)
        if controllers == "":  # version 2 of control groups
            root, file_name = CGROUP_ROOT, "memory.max"
        elif "memory" in controllers.split(","):
            root, file_name = CGROUP_ROOT / "memory", "memory.limit_in_bytes"
        else:
            continue
        own = Path(group.lstrip("/"))
        for folder in (own, *own.parents):
            with suppress(OSError, ValueError):  # A group with no limit has no such file, or says "max".
                yield int((root / folder / file_name).read_text())


def process_memory() -> int:
    """The bytes that one process may take, which `ulimit -v` can lower."""
    if sys.platform == "win32":
        return machine_memory()
    import resource

    limits = [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    return min([machine_memory(), *(limit for limit in limits if limit > 0)])


def bytes_text(size: float) -> str:
    """A size as people say it, such as "3.2 GB"."""
    for unit in ("bytes", "kB", "MB", "GB"):
        if size < 1000:
            return f"{size:.0f} {unit}" if unit == "bytes" or size >= 10 else f"{size:.1f} {unit}"
        size /= 1000
    return f"{size:,.1f} TB"
