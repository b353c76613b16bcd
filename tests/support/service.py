"""Runs the real service on a real broker, and talks to it through a client other than ours."""

import asyncio
import contextlib
import json
import os
import signal
import subprocess
import sys
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import aiokafka
import httpx
from aiokafka.structs import OffsetAndMetadata
from confluent_kafka import (
    OFFSET_BEGINNING,
    Consumer,
    IsolationLevel,
    KafkaException,
    Producer,
    TopicPartition,
)
from confluent_kafka.admin import AdminClient, NewTopic, OffsetSpec


def wait_for(condition, what="the condition", seconds=90):
    """Returns the first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.05)
    return value


def merged(base, over):
    both = dict(base)
    for key, value in over.items():
        both[key] = (
            merged(base[key], value) if isinstance(value, dict) and isinstance(base.get(key), dict) else value
        )
    return both


class Site:
    def __init__(self, bootstrap, folder):
        self.bootstrap, self.folder = bootstrap, folder
        self.prefix = f"t{uuid.uuid4().hex[:10]}"
        self.input = f"{self.prefix}.outputs"
        self._client = {"bootstrap.servers": bootstrap, "log_level": 0, "enable.metrics.push": False}
        self.admin = AdminClient(self._client)
        self._producers, self._readers, self._processes = {}, {}, []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._processes:
            process.kill()
        for consumer, _records, _assigned in self._readers.values():
            consumer.close()
        with contextlib.suppress(Exception):
            if ours := [
                name for name in self.admin.list_topics(timeout=10).topics if name.startswith(self.prefix)
            ]:
                next(iter(self.admin.delete_topics(ours).values())).result(10)

    def topic(self, suffix):
        """`verdicts` gives this site's verdicts topic. A full name is returned as it is."""
        return suffix if suffix.startswith(self.prefix) else f"{self.prefix}.{suffix}"

    def config(self, **sections):
        """A config as a dict: one partition, free ports, no embeddings; `sections` are merged over that."""
        base = {
            "kafka": {"bootstrap_servers": self.bootstrap, "group": self.prefix, "session_seconds": 6},
            "topics": {"input": self.input, "prefix": self.prefix, "partitions": 1},
            "http": {"port": 0},
            "console": {"port": 0},
            "ingest": {"gate": {"port": 0}},
            "drift": {"semantic": False},
        }
        return merged(base, sections)

    def config_file(self, **sections):
        path = self.folder / f"config-{uuid.uuid4().hex[:6]}.yaml"
        path.write_text(json.dumps(self.config(**sections)))
        return path

    def create(self, suffix="outputs", partitions=1, replication=1, **config):
        name, config = self.topic(suffix), {key.replace("_", "."): value for key, value in config.items()}
        self.admin.create_topics([NewTopic(name, partitions, replication, config=config)])[name].result(30)
        wait_for(lambda: name in self.admin.list_topics(timeout=10).topics, name)

    def send(self, *values, topic="outputs", codec="none", **record):
        """Dicts go as JSON; bytes and None as they are. `record` is `key`, `headers` or `partition`."""
        if codec not in self._producers:
            options = {"compression.type": codec, "message.max.bytes": 20_000_000, "enable.idempotence": True}
            self._producers[codec] = Producer({**self._client, **options, "queue.buffering.max.messages": 0})
        producer, errors = self._producers[codec], []
        for value in values:
            data = value if isinstance(value, bytes | None) else json.dumps(value).encode()
            producer.produce(
                self.topic(topic), data, on_delivery=lambda error, _: errors.append(error), **record
            )
        assert producer.flush(120) == 0
        assert not any(errors), next(filter(None, errors))

    def records(self, suffix, count=0, seconds=90):
        """All of a topic's committed records so far, once there are at least `count`."""
        name, deadline = self.topic(suffix), time.monotonic() + seconds
        if name not in self._readers:
            options = {
                "group.id": uuid.uuid4().hex,
                "enable.auto.commit": False,
                "enable.partition.eof": True,
            }
            quick = {"fetch.wait.max.ms": 50, "fetch.queue.backoff.ms": 10}
            self._readers[name] = Consumer({**self._client, **options, **quick}), [], {}
        consumer, records, reached = self._readers[name]
        while True:
            try:
                ends = self._ends(name, consumer, reached)
            except KafkaException:  # A partition has no leader just now.
                assert time.monotonic() < deadline, f"cannot find the end of {name}"
                time.sleep(0.1)
                continue
            while any(reached[number] < end for number, end in ends.items()):
                for record in consumer.consume(5000, 0.02):
                    if not record.error():
                        records.append(record)
                    reached[record.partition()] = record.offset() + (not record.error())
                assert time.monotonic() < deadline, f"cannot read {name} to its end"
            if len(records) >= count:
                return list(records)
            assert time.monotonic() < deadline, f"{name} has {len(records)} records of {count}"
            time.sleep(0.05)

    def take(self, suffix):
        """`records`, less those taken before."""
        records = self.records(suffix)
        self._readers[self.topic(suffix)][1].clear()
        return records

    def _ends(self, name, consumer, reached):
        # Asking for a missing topic by name would create it.
        if not reached and name not in self.admin.list_topics(timeout=30).topics:
            return {}
        for number in self.admin.list_topics(name, timeout=30).topics[name].partitions:
            if number not in reached:
                consumer.incremental_assign([TopicPartition(name, number, OFFSET_BEGINNING)])
                reached[number] = 0
        latest = {TopicPartition(name, number): OffsetSpec.latest() for number in reached}
        replies = self.admin.list_offsets(latest, isolation_level=IsolationLevel.READ_COMMITTED)
        return {partition.partition: reply.result(30).offset for partition, reply in replies.items()}

    def read(self, suffix, count=0, seconds=90):
        """`records`, parsed as JSON."""
        return [json.loads(record.value() or "null") for record in self.records(suffix, count, seconds)]

    def committed(self, role="verify", topic="outputs", partition=0):
        """The role's commit, with `.offset` and `.metadata`."""
        group = self.prefix if role == "verify" else f"{self.prefix}.{role}"
        wanted = aiokafka.TopicPartition(self.topic(topic), partition)

        # confluent-kafka can give a commit's metadata with stray bytes after its end.
        async def fetch():
            async with aiokafka.AIOKafkaConsumer(
                bootstrap_servers=self.bootstrap, group_id=group, enable_auto_commit=False
            ) as consumer:
                return await consumer._coordinator.fetch_committed_offsets([wanted])

        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, fetch()).result().get(wanted, OffsetAndMetadata(-1, ""))

    def start(self, *roles, env=None, ready=True, program="sidecar", **sections):
        """`sidecar run` as a process of its own; `verify` alone unless roles are named."""
        arguments = [part for role in roles or ["verify"] for part in ("--role", role)]
        process = Process(
            ["run", "--config", str(self.config_file(**sections)), *arguments], self.folder, env, program
        )
        self._processes.append(process)
        return process.wait_until_ready() if ready else process

    @contextlib.contextmanager
    def running(self, *roles, servers=(), **sections):
        """The service on a thread of this process, which starts much sooner. Yields the `Service`."""
        from sidecar.config import load
        from sidecar.service import app

        config = load(self.config(**sections))
        service = app.Service(config, app.chosen(config, roles or ["verify"]), guests=servers)
        loop = asyncio.new_event_loop()
        thread = threading.Thread(target=loop.run_forever, daemon=True)
        thread.start()
        ended = asyncio.run_coroutine_threadsafe(service.run(), loop)
        try:
            wait_for(
                lambda: ended.done() or ("http" in service.status.ports and not service.health.problems()),
                "start",
            )
            if ended.done():
                ended.result()
            yield service
        finally:
            loop.call_soon_threadsafe(service.status.stopping.set)
            try:
                ended.result(60)
            finally:
                loop.call_soon_threadsafe(loop.stop)
                thread.join()
                loop.close()


class Process:
    def __init__(self, arguments, folder, env=None, program="sidecar"):
        self._log = folder / f"log-{uuid.uuid4().hex[:6]}.jsonl"
        with self._log.open("wb") as log:
            command = [sys.executable, "-m", program, *arguments]
            self.popen = subprocess.Popen(command, stdout=log, stderr=log, env={**os.environ, **(env or {})})
        self.pid = self.popen.pid

    @property
    def log(self):
        return self._log.read_text()

    def url(self, server="http"):
        """`server` is `http`, `console` or `ingest.gate`."""

        def port():
            assert self.popen.poll() is None, self.log
            lines = [json.loads(line) for line in self.log.splitlines() if '"listening"' in line]
            return next((line["port"] for line in lines if line["server"] == server), None)

        return f"http://127.0.0.1:{wait_for(port, f'the {server} server')}"

    def get(self, path, server="http"):
        return httpx.get(self.url(server) + path, timeout=30, verify=False)

    def wait_until_ready(self):
        try:
            wait_for(lambda: not self.get("/readyz").json()["problems"], "readiness")
        except (AssertionError, httpx.HTTPError) as error:
            raise AssertionError(f"{error}\n{self.log}") from None
        return self

    def stop(self):
        """Sends SIGTERM, and returns the exit status."""
        self.popen.send_signal(signal.SIGTERM)
        return self.popen.wait(90)

    def kill(self):
        self.popen.kill()
        self.popen.wait()
