"""A real API server, with no nodes, and a stand-in for the kubelet that runs one container's command."""

import contextlib
import json
import os
import re
import secrets
import socket
import ssl
import subprocess
import sys
from pathlib import Path

import httpx

from scripts.dockerfile import stages
from tests.support.programs import program
from tests.support.secured import Authority
from tests.support.service import wait_for


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextlib.contextmanager
def started(command, log, env=None):
    with log.open("wb") as output:
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output, env=env)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@contextlib.contextmanager
def api_server(folder):
    """Yields a client, and the path of a kubeconfig."""
    store, peer, port = f"http://127.0.0.1:{free_port()}", f"http://127.0.0.1:{free_port()}", free_port()
    authority, token = Authority(folder, "cluster"), secrets.token_hex(16)
    pem = authority.issue("apiserver")
    (tokens := folder / "tokens.csv").write_text(f"{token},admin,1,system:masters\n")
    etcd = [
        program("etcd"), f"--data-dir={folder / 'etcd'}", f"--listen-client-urls={store}",
        f"--advertise-client-urls={store}", f"--listen-peer-urls={peer}", f"--initial-advertise-peer-urls={peer}",
        f"--initial-cluster=default={peer}",
    ]  # fmt: skip
    server = [
        program("kube-apiserver"), f"--etcd-servers={store}", "--bind-address=127.0.0.1", f"--secure-port={port}",
        "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", f"--tls-cert-file={pem}",
        f"--tls-private-key-file={pem}", f"--token-auth-file={tokens}", "--authorization-mode=RBAC",
        f"--service-account-key-file={pem}", f"--service-account-signing-key-file={pem}",
        "--service-account-issuer=tests", "--service-cluster-ip-range=10.0.0.0/24",
    ]  # fmt: skip
    url = f"https://127.0.0.1:{port}"
    kubeconfig = {
        "clusters": [{"name": "t", "cluster": {"server": url, "certificate-authority": str(authority.file)}}],
        "users": [{"name": "t", "user": {"token": token}}],
        "contexts": [{"name": "t", "context": {"cluster": "t", "user": "t"}}],
        "current-context": "t",
    }
    (file := folder / "kubeconfig").write_text(json.dumps(kubeconfig))
    trust, headers = ssl.create_default_context(cafile=authority.file), {"Authorization": f"Bearer {token}"}
    with (
        started(etcd, folder / "etcd.log"),
        started(server, log := folder / "apiserver.log") as process,
        httpx.Client(base_url=url, verify=trust, headers=headers, timeout=60) as client,
    ):

        def ready():
            assert process.poll() is None, log.read_text()[-2000:]
            with contextlib.suppress(httpx.TransportError):
                return client.get("/readyz").is_success

        wait_for(ready, "the API server", 180)
        yield client, file


def confined(container, volumes, objects, folder, models):
    """The command and environment that run a container as its user, with only its mounts writable.

    This machine's files stand in for the image's, read-only, with `models` as its baked-in models.
    """
    image, security = stages()[-1], container["securityContext"]
    assert security["readOnlyRootFilesystem"]
    assert image.entrypoint() == ["sidecar"]
    environment = image.environment({"PATH": os.environ["PATH"]})
    data = {(each["kind"], each["metadata"]["name"]): each.get("data") for each in objects}
    for source in container.get("envFrom", []):
        environment |= data["Secret", source["secretRef"]["name"]]
    for variable in container["env"]:
        if secret := variable.get("valueFrom", {}).get("secretKeyRef"):
            environment[variable["name"]] = data["Secret", secret["name"]][secret["key"]]
        else:
            environment[variable["name"]] = re.sub(r"\$\$", "$", variable["value"])

    command = [program("bwrap"), "--unshare-user", "--die-with-parent", "--cap-drop", "ALL"]
    command += ["--uid", security["runAsUser"], "--gid", security["runAsGroup"], "--chdir", "/"]
    command += ["--dev", "/dev", "--remount-ro", "/dev", "--ro-bind", "/proc", "/proc"]
    for mount in container["volumeMounts"]:
        volume = next(volume for volume in volumes if volume["name"] == mount["name"])
        (source := folder / mount["name"]).mkdir()
        for name, text in _files(volume, data).items():
            (source / name).write_text(text)
        command += ["--ro-bind" if mount.get("readOnly") else "--bind", source, mount["mountPath"]]
    project = Path(__file__).resolve().parents[2]
    libraries = [path for path in sys.path if path.endswith("site-packages")]
    for path in (
        "/usr",
        "/lib",
        "/lib64",
        "/sys",
        "/etc/ssl",
        sys.base_prefix,
        sys.prefix,
        project,
        *libraries,
    ):
        command += ["--ro-bind-try", path, path]
    command += ["--ro-bind", models, f"{environment['XDG_CACHE_HOME']}/verdict-sidecar/models"]
    return [*command, "--remount-ro", "/", sys.executable, "-m", "sidecar", *container["args"]], environment


def _files(volume, data):
    if "configMap" in volume:
        return data["ConfigMap", volume["configMap"]["name"]]
    secret = volume.get("secret", {"items": []})
    return {item["path"]: data["Secret", secret["secretName"]][item["key"]] for item in secret["items"]}
