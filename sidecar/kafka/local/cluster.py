"""Starts and stops local brokers."""

import os
import socket
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from sidecar.errors import SidecarError
from sidecar.kafka.local import jars
from sidecar.kafka.local.jvm import Jvm

HOST = "127.0.0.1"
START_SECONDS = 180
STOP_SECONDS = 20
_CLUSTER_ID = "dmVyZGljdC1zaWRlY2FyLg"
_TRIES = 3


class _PortTakenError(SidecarError):
    """Another program took a port between our choosing it and the broker's listening on it."""


class LocalKafka:
    """`with LocalKafka() as kafka:` gives a broker at `kafka.bootstrap`, on loopback only.

    Without `data`, its records are deleted when it stops. `listeners` adds listeners, as names and their
    security protocols (`{"SECURE": "SASL_SSL"}`); `address(name)` then gives their free ports.
    `properties` are added to each broker's, and `format_arguments` to those of `kafka-storage format`.
    With `any_port`, a `port` that is taken gives way to a free one.
    """

    def __init__(
        self,
        port: int | None = None,
        data: str | Path | None = None,
        *,
        any_port: bool = False,
        brokers: int = 1,
        heap_mb: int = 512,
        listeners: Mapping[str, str] | None = None,
        properties: Mapping[str, object] | None = None,
        format_arguments: Sequence[str] = (),
    ) -> None:
        self._port, self._any_port = port, any_port
        self._data = Path(data).expanduser().absolute() if data else None
        self._nodes = range(brokers)
        self._heap_mb = heap_mb
        self._protocols = {"PLAINTEXT": "PLAINTEXT", "CONTROLLER": "PLAINTEXT", **(listeners or {})}
        self._properties = properties or {}
        self._format_arguments = format_arguments
        self._jvms: dict[int, Jvm] = {}
        self._cleanup = ExitStack()

    @property
    def bootstrap(self) -> str:
        return self.address("PLAINTEXT")

    def address(self, listener: str) -> str:
        return ",".join(f"{HOST}:{ports[listener]}" for ports in self._ports)

    def __enter__(self) -> Self:
        with ExitStack() as cleanup:
            try:
                self._class_path = os.pathsep.join(map(str, jars.fetch(jars.pinned(), jars.cache_folder())))
                self._folder = self._claim_folder(cleanup)
                self._ports = self._claim_ports()
                cleanup.callback(self._stop)
                self._format()
                self._start_on_free_ports()
            except OSError as error:
                raise SidecarError(f"Could not start Kafka: {error}") from None
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def kill(self, broker: int = 0) -> None:
        """As `kill -9` does. A broker's number, from 0, is its node id."""
        self._jvms.pop(broker).kill()

    def restart(self, broker: int = 0) -> None:
        """Starts a killed broker again, on its old ports and data, and waits until it serves."""
        self._start([broker])

    def check(self) -> None:
        """Raises if a broker has ended by itself."""
        for jvm in self._jvms.values():
            if jvm.exit_code is not None:
                raise SidecarError(f"Kafka stopped. Its log says:\n{jvm.last_words()}")

    def _claim_folder(self, cleanup: ExitStack) -> Path:
        if self._data is None:
            scratch = tempfile.TemporaryDirectory(prefix="sidecar-kafka-", ignore_cleanup_errors=True)
            return Path(cleanup.enter_context(scratch))
        self._data.mkdir(parents=True, exist_ok=True)
        try:
            cleanup.enter_context(FileLock(self._data / "broker.lock", timeout=0, thread_local=False))
        except Timeout:
            raise SidecarError(f"Another broker is using the data in {self._data}.") from None
        return self._data

    def _claim_ports(self) -> list[dict[str, int]]:
        with ExitStack() as held:

            def claim(port: int) -> int:
                try:
                    return int(held.enter_context(socket.create_server((HOST, port))).getsockname()[1])
                except OverflowError:
                    raise SidecarError(f"There is no port {port}.") from None
                except OSError as error:
                    if port and self._any_port:
                        return claim(0)
                    why = os.strerror(error.errno or 0).lower()
                    raise SidecarError(
                        f"Kafka cannot listen on port {port}: {why}. Choose another."
                    ) from None

            first = claim(self._port or 0)
            return [
                {name: first if (node, name) == (0, "PLAINTEXT") else claim(0) for name in self._protocols}
                for node in self._nodes
            ]

    def _settings(self, node: int) -> dict[str, object]:
        copies = min(3, len(self._nodes))
        in_sync = max(1, copies - 1)
        listeners = {name: f"{name}://{HOST}:{port}" for name, port in self._ports[node].items()}
        # A static quorum keeps no addresses in the data, so the next start may use other ports.
        voters = (f"{other}@{HOST}:{self._ports[other]['CONTROLLER']}" for other in self._nodes)
        return {
            "process.roles": "broker,controller",
            "node.id": node,
            "controller.quorum.voters": ",".join(voters),
            "controller.listener.names": "CONTROLLER",
            "inter.broker.listener.name": "PLAINTEXT",
            "listeners": ",".join(listeners.values()),
            "advertised.listeners": ",".join(listeners.values()),
            "listener.security.protocol.map": ",".join(map(":".join, self._protocols.items())),
            "log.dirs": self._folder / f"broker-{node}",
            "default.replication.factor": copies,
            "min.insync.replicas": in_sync,
            "offsets.topic.replication.factor": copies,
            "offsets.topic.num.partitions": 2,
            "transaction.state.log.replication.factor": copies,
            "transaction.state.log.min.isr": in_sync,
            "transaction.state.log.num.partitions": 2,
            # By default a broker gives up after a minute, which a busy machine can need.
            "initial.broker.registration.timeout.ms": START_SECONDS * 1000,
            "group.initial.rebalance.delay.ms": 0,
            "group.min.session.timeout.ms": 1000,
            # The default buffer alone would take a quarter of the heap.
            "log.cleaner.dedupe.buffer.size": 16 * 2**20,
            **self._properties,
        }

    def _launch(self, node: int, *arguments: str) -> Jvm:
        self._jvms[node] = Jvm(
            [f"-Xmx{self._heap_mb}m", "-cp", self._class_path, *arguments],
            self._folder / f"broker-{node}.log",
            None if self._data else self._folder,
        )
        return self._jvms[node]

    def _config(self, node: int) -> str:
        path = self._folder / f"broker-{node}.properties"
        path.write_text("".join(f"{key}={_escaped(value)}\n" for key, value in self._settings(node).items()))
        return str(path)

    def _format(self) -> None:
        tool = ["kafka.tools.StorageTool", "format", "-t", _CLUSTER_ID, *self._format_arguments]
        formatting = [
            self._launch(node, *tool, "-c", self._config(node))
            for node in self._nodes
            if not (self._folder / f"broker-{node}" / "meta.properties").exists()
        ]
        _wait(formatting, lambda jvm: jvm.exit_code == 0)

    def _start_on_free_ports(self) -> None:
        """A port cannot be handed to Java, so it lies free for the seconds that a broker takes to start."""
        for _ in range(_TRIES - 1):
            with suppress(_PortTakenError):
                return self._start(self._nodes)
            self._stop()
            self._ports = self._claim_ports()
        return self._start(self._nodes)

    def _start(self, nodes: Sequence[int]) -> None:
        starting = [self._launch(node, "kafka.Kafka", self._config(node)) for node in nodes]
        _wait(starting, lambda jvm: "Kafka Server started" in jvm.output())

    def _stop(self) -> None:
        # Data that is about to be deleted needs no clean shutdown.
        deadline = time.monotonic() + (STOP_SECONDS if self._data else 0)
        for jvm in self._jvms.values():
            jvm.terminate()
        for jvm in self._jvms.values():
            jvm.kill(after=max(0, deadline - time.monotonic()))
        self._jvms.clear()


def _wait(jvms: Sequence[Jvm], done: Callable[[Jvm], bool]) -> None:
    deadline = time.monotonic() + START_SECONDS
    while waiting := [jvm for jvm in jvms if not done(jvm)]:
        for jvm in waiting:
            ended = jvm.exit_code is not None and not done(jvm)
            if "Address already in use" in jvm.output():
                raise _PortTakenError("Kafka did not start: another program took a port that it was to use.")
            if ended or time.monotonic() > deadline:
                how = f"it ended with status {jvm.exit_code}" if ended else f"it took over {START_SECONDS} s"
                raise SidecarError(f"Kafka did not start: {how}. Its log says:\n{jvm.last_words()}")
        time.sleep(0.05)


def _escaped(value: object) -> str:
    """Java reads a properties file as Latin-1, with backslash escapes for UTF-16 code units."""
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return "".join(
        char
        if " " <= char <= "~" and char != "\\"
        else "\\u" + char.encode("utf-16-be").hex(" ", 2).replace(" ", "\\u")
        for char in text
    )
