"""Runs the Dockerfile's steps without a container engine, and then uses the result.

    sudo python -m scripts.rehearse_image FOLDER

Each stage is a chroot of a minimal Debian 12, whose Python stands in for the base image's. It needs root,
debootstrap, bubblewrap (which .ci/tools installs) and about 12 GB in FOLDER.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from scripts.dockerfile import ROOT, Stage, stages

BASE_ENVIRONMENT = {"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": "/root", "LANG": "C.UTF-8"}
CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"
BWRAP = shutil.which("bwrap") or ROOT / ".tools/conda/bin/bwrap"
CONFIG = {"models": {"offline": True}, "chains": {"all": {"stages": ["secrets", "pii", "entailment"]}}}
SOURCE = "The bridge opened in 1932 and carries eight lanes of traffic."
ANSWERS = {"The bridge opened in 1932.": "pass", "The bridge is closed to all traffic.": "fail"}


def call(*command: object) -> None:
    subprocess.run([str(word) for word in command], check=True)


def inside(root: Path, environment: dict[str, str], *options: object) -> list[str]:
    variables = [word for pair in environment.items() for word in ("--setenv", *pair)]
    mounts = ["--bind", root, "/", "--dev", "/dev", "--proc", "/proc"]
    return [str(word) for word in (BWRAP, *mounts, "--clearenv", *variables, *options)]


def bootstrap(root: Path) -> None:
    packages = "--include=python3,python3-venv,python-is-python3,ca-certificates"
    call("debootstrap", "--variant=minbase", packages, "bookworm", root)


def network() -> list[str]:
    """Lends the build this machine's way to its package index and its model hub."""
    files = {"/etc/hosts": "/etc/hosts", "/etc/resolv.conf": "/etc/resolv.conf"}
    files[os.environ.get("SSL_CERT_FILE", CERTIFICATES)] = CERTIFICATES
    variables = {
        name: value for name, value in os.environ.items() if name.startswith(("HF_HUB_", "PIP_INDEX"))
    }
    variables |= {"SSL_CERT_FILE": CERTIFICATES, "PIP_CERT": CERTIFICATES}
    return [
        *(word for pair in files.items() for word in ("--ro-bind", *pair)),
        *(word for pair in variables.items() for word in ("--setenv", *pair)),
    ]


def copy(words: list[str], folder: Path, root: Path, workdir: Path) -> None:
    context = folder / words.pop(0).removeprefix("--from=") if words[0].startswith("--") else ROOT
    target = root / (workdir / words[-1]).relative_to("/")
    target.mkdir(parents=True, exist_ok=True)
    for source in (context / word.lstrip("/") for word in words[:-1]):
        if source.is_dir():
            ignore = shutil.ignore_patterns("__pycache__") if context == ROOT else None
            shutil.copytree(source, target, symlinks=True, ignore=ignore, dirs_exist_ok=True)
        else:
            shutil.copy(source, target)


def build(folder: Path) -> tuple[Stage, dict[str, str]]:
    ends: dict[str, tuple[dict[str, str], Path]] = {}
    for stage in stages():
        root = folder / stage.name
        inherited, workdir = ends.get(stage.base, (BASE_ENVIRONMENT, Path("/")))
        environment = stage.environment(inherited)
        shutil.rmtree(root, ignore_errors=True)
        call("cp", "-a", folder / (stage.base if stage.base in ends else "base"), root)
        for instruction, rest in stage.steps:
            print(f"[{stage.name}] {instruction} {' '.join(rest.split())}", flush=True)
            if instruction == "WORKDIR":
                workdir = Path(rest)
            elif instruction == "COPY":
                copy(rest.split(), folder, root, workdir)
            elif instruction == "RUN":
                call(*inside(root, environment, *network(), "--chdir", workdir), "sh", "-c", rest)
        ends[stage.name] = environment, workdir
    return stage, environment


def use(root: Path, stage: Stage, environment: dict[str, str]) -> None:
    """As the image's user, with no network, and nothing writable but /tmp."""
    user, group = stage.last("USER").split(":")
    (root / "config.yaml").write_text(json.dumps(CONFIG))
    confined = ["--unshare-net", "--perms", "1777", "--tmpfs", "/tmp", "--remount-ro", "/", "--chdir", "/"]
    demoted = ["setpriv", "--reuid", user, "--regid", group, "--clear-groups"]
    done = subprocess.run(
        [
            *inside(root, environment, *confined),
            *demoted,
            *stage.entrypoint(),
            "verify",
            "--config=config.yaml",
            "-",
        ],
        input="\n".join(json.dumps({"output": answer, "sources": SOURCE}) for answer in ANSWERS),
        stdout=subprocess.PIPE,
        text=True,
    )
    outcomes = [json.loads(line)["outcome"] for line in done.stdout.splitlines()]
    if outcomes != list(ANSWERS.values()):
        sys.exit(f"The image gave {outcomes}, and not {list(ANSWERS.values())}.")
    if list(root.glob("opt/venv/lib/*/site-packages/torch")):
        sys.exit("The image holds torch.")
    print(f"As user {user}, offline, read-only and without torch: {outcomes}", flush=True)
    call("du", "-sm", root / "opt/venv", root / "opt/cache")


def main(folder: Path) -> None:
    if not (folder / "base").exists():
        bootstrap(folder / "base")
    use(folder / "final", *build(folder))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
