import signal
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from sidecar.errors import SidecarError
from sidecar.kafka.local import LocalKafka
from tests.support.service import Site, wait_for


@pytest.fixture
def broker():
    """Starts `sidecar broker`, and gives its process, its address and the processes under it."""
    started = []

    def start(*arguments):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        command = [sys.executable, "-m", "sidecar", "broker", "--port", str(port), *arguments]
        started.append(process := subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        address = process.stdout.readline().strip()
        assert address == f"127.0.0.1:{port}"
        return process, address, psutil.Process(process.pid).children(recursive=True)

    yield start
    for process in started:
        process.kill()
        process.communicate()


def gone(processes):
    try:
        return all(not each.is_running() or each.status() == psutil.STATUS_ZOMBIE for each in processes)
    except psutil.NoSuchProcess:
        return False


def test_records_outlive_a_stop_and_one_broker_at_a_time_has_them(broker, tmp_path):
    data = tmp_path / "my dätä 数据"
    process, address, children = broker("--data", str(data))
    site = Site(address, tmp_path)
    site.create()
    site.send({"output": "kept"})
    with pytest.raises(SidecarError, match="Another broker"), LocalKafka(data=data):
        pass
    process.send_signal(signal.SIGTERM)
    assert process.wait(60) == 0
    assert gone(children)

    with LocalKafka(data=data) as kafka, Site(kafka.bootstrap, tmp_path) as again:
        again.prefix = site.prefix
        assert again.read("outputs", 1) == [{"output": "kept"}]


def test_it_listens_on_loopback_only_and_kill_9_leaves_nothing_behind(broker):
    process, _, children = broker()
    [java] = [child for child in children if child.name() == "java"]
    listening = {each.laddr.ip for each in java.net_connections() if each.status == psutil.CONN_LISTEN}
    folder = Path(java.cmdline()[-1]).parent
    assert listening == {"127.0.0.1"}
    assert folder.is_dir()
    process.kill()
    wait_for(lambda: gone(children) and not folder.exists())


def test_a_broker_that_cannot_start_says_why():
    with (
        pytest.raises(SidecarError, match=r"num\.partitions"),
        LocalKafka(properties={"num.partitions": "x"}),
    ):
        pass


def test_the_port_comes_from_the_config_and_is_named_if_taken(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port, config = taken.getsockname()[1], tmp_path / "sidecar.yaml"
        config.write_text(f"kafka: {{bootstrap_servers: 'localhost:{port}'}}")
        command = [sys.executable, "-m", "sidecar", "broker", "--config", str(config)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert (
        done.stderr == f"error: Kafka cannot listen on port {port}: address already in use. Choose another.\n"
    )


def test_a_port_that_is_taken_while_java_starts_gives_way_to_another(monkeypatch):
    start, taken = LocalKafka._start, []

    def start_after_another_program(kafka, nodes):
        if not taken:
            taken.append(socket.create_server(("127.0.0.1", int(kafka.bootstrap.partition(":")[2]))))
        start(kafka, nodes)

    monkeypatch.setattr(LocalKafka, "_start", start_after_another_program)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with LocalKafka(port, any_port=True) as kafka, taken[0]:
        kafka.check()
        assert kafka.bootstrap != f"127.0.0.1:{port}"


def test_a_failed_start_names_its_cause():
    with (
        pytest.raises(SidecarError, match=r"(?s)did not start: it ended with status 1.*num\.io\.threads"),
        LocalKafka(properties={"num.io.threads": "many"}),
    ):
        pass
