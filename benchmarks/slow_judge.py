"""A scripted judge that takes 500 ms: the service against bare litellm, and two replicas against one."""

import subprocess
import sys
from contextlib import contextmanager

from benchmarks import harness
from benchmarks.throughput import printed, watch
from tests.support.service import wait_for

ROUNDS = 25


@contextmanager
def scripted_judge():
    command = [sys.executable, "-m", "sidecar.testing", "--latency", "0.5"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.kill()


def service(bootstrap, url, events, concurrency, partitions=1, replicas=1):
    judges = {"slow": {"model": "openai/scripted", "api_base": url, "concurrency": concurrency}}
    with harness.site(bootstrap) as site:
        site.create(partitions=partitions)
        processes = [
            site.start(judges=judges, chains={"main": {"stages": ["confidence"]}}) for _ in range(replicas)
        ]
        wait_for(lambda: processes[0].log.count("partitions assigned") == replicas)
        for partition in range(partitions):
            site.send(*events[partition::partitions], partition=partition)
        speed = watch(site, site.topic("verdicts"), len(events), [process.pid for process in processes])
        assert {verdict["usage"]["calls"] for verdict in site.read("verdicts", len(events))} == {1}
        return speed.per_second


def main():
    events = list(harness.kilobyte_events(harness.parser(__doc__).parse_args().data, 256 * ROUNDS))
    lines = []
    with harness.broker() as bootstrap, scripted_judge() as url:
        for concurrency in (64, 256):
            bare = printed("bare_litellm", url, concurrency, concurrency * ROUNDS)
            ours = service(bootstrap, url, events[: concurrency * ROUNDS], concurrency)
            name = f"One partition, concurrency {concurrency}, against bare litellm"
            lines.append((name, f"{ours:.0f} against {bare:.0f}", f"{ours / bare:.2f}", "0.9 or more"))
        one, two = (service(bootstrap, url, events[: 32 * ROUNDS * count], 32, 2, count) for count in (1, 2))
        name = "Two replicas against one, concurrency 32 each"
        lines.append((name, f"{two:.0f} against {one:.0f}", f"{two / one:.2f}", "1.9 or more"))
    harness.table("A judge that takes 500 ms", ["Work", "Calls/s", "Ratio", "Target"], lines)


if __name__ == "__main__":
    main()
