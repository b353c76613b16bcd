"""Times a process as it works through a topic that was filled beforehand."""

import subprocess
import sys
import time
import uuid
from contextlib import contextmanager
from typing import NamedTuple

import psutil
from confluent_kafka import TopicPartition
from confluent_kafka.admin import OffsetSpec

from benchmarks import harness


class Speed(NamedTuple):
    per_second: float
    cpu_each: float
    megabytes: float

    def __str__(self):
        return f"{self.per_second:,.0f} events/s, {self.cpu_each * 1e6:.1f} µs of CPU each, {self.megabytes:.0f} MB"


def published(site, topic):
    partitions = site.admin.list_topics(topic, timeout=30).topics[topic].partitions
    ends = site.admin.list_offsets(
        {TopicPartition(topic, number): OffsetSpec.latest() for number in partitions}
    )
    return sum(end.result(30).offset for end in ends.values())


def watch(site, topic, count, pids, done=lambda: True, seconds=120):
    """Leaves out the first fifth, and with it start-up."""
    processes, start, peak = [psutil.Process(pid) for pid in pids], None, 0
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        reached = min(published(site, topic), count)
        now = time.monotonic(), sum(sum(process.cpu_times()[:2]) for process in processes), reached
        peak = max(peak, *(process.memory_info().rss for process in processes))
        assert all(process.status() != psutil.STATUS_ZOMBIE for process in processes), "a process has ended"
        if start and reached == count and done():
            took, cpu, events = (after - before for before, after in zip(start, now, strict=True))
            print(speed := Speed(events / took, cpu / events, peak / 1e6), file=sys.stderr)
            return speed
        if start is None and reached >= count // 5:
            start = now
        time.sleep(0.02)
    raise TimeoutError(f"{topic} has {reached} of {count} records")


@contextmanager
def baseline(name, site):
    """Yields the process, and the topic that it publishes to."""
    site.create(sink := site.topic(uuid.uuid4().hex[:6]))
    command = [sys.executable, "-m", "benchmarks.baselines", name, site.bootstrap, site.input, sink]
    with subprocess.Popen(command, cwd=harness.ROOT) as process:
        try:
            yield process, sink
        finally:
            process.kill()


def printed(name, *arguments, env=None):
    command = [sys.executable, "-m", "benchmarks.baselines", name, *map(str, arguments)]
    return float(subprocess.check_output(command, cwd=harness.ROOT, env=env))


@contextmanager
def sidecar(filled, *roles, **sections):
    """A new group and new output topics, on the input that `filled` holds. Yields the site and the process."""
    with harness.site(filled.bootstrap) as site:
        site.create("verdicts")
        yield site, site.start(*roles, ready=False, topics={"input": filled.input}, **sections)
