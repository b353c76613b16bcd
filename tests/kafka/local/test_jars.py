import threading
from functools import partial
from hashlib import sha256
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from sidecar.errors import SidecarError
from sidecar.kafka.local import jars

JAR = jars.Jar("org.example", "thing", "1.0", 5, sha256(b"right").hexdigest())


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The file that a mirror on loopback gives for JAR."""
    file = tmp_path / "mirror/org/example/thing/1.0/thing-1.0.jar"
    file.parent.mkdir(parents=True)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv(jars.REPOSITORY_ENV, f"http://127.0.0.1:{server.server_port}/")
        yield file
        server.shutdown()


def test_a_jar_is_fetched_once_and_again_if_damaged(served, tmp_path, capsys):
    served.write_bytes(b"right")
    [path] = jars.fetch([JAR], tmp_path / "cache")
    jars.fetch([JAR], tmp_path / "cache")
    assert capsys.readouterr().err.count("Downloading") == 1
    path.write_bytes(b"wrong")
    jars.fetch([JAR], tmp_path / "cache")
    assert path.read_bytes() == b"right"


@pytest.mark.parametrize(("content", "message"), [(b"wrong", "pinned checksum"), (None, "HTTP 404")])
def test_a_jar_that_is_wrong_or_missing_is_never_kept(served, tmp_path, content, message):
    if content:
        served.write_bytes(content)
    with pytest.raises(SidecarError, match=message):
        jars.fetch([JAR], tmp_path / "cache")
    assert not list((tmp_path / "cache").glob("*.jar*"))


def test_all_of_kafkas_own_jars_are_of_one_release():
    assert len({jar.version for jar in jars.pinned() if jar.group == "org.apache.kafka"}) == 1
