"""How many cores this process may keep busy."""

import math
import os
from pathlib import Path

# Without a quota, a container sees all of its node's cores, and each thread takes memory.
_MOST_WITHOUT_QUOTA = 8


def cpu_limit(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """The container's quota, or else the cores it may run on. Threads beyond a quota get throttled."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):  # cgroup v2, v1
        try:
            quota, period = (int(word) for name in files for word in (cgroup / name).read_text().split())
        except (OSError, ValueError):
            continue
        if quota > 0:
            return min(cores, math.ceil(quota / period))
    return min(cores, _MOST_WITHOUT_QUOTA)
