"""Kafka's jars: pinned by checksum, fetched once and kept in the user's cache."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import httpx
from filelock import FileLock
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress

from sidecar.errors import SidecarError

REPOSITORY_ENV = "MAVEN_REPOSITORY_URL"


class Jar(NamedTuple):
    """One jar by its Maven coordinates, with the size and checksum that it must have."""

    group: str
    artifact: str
    version: str
    size: int
    sha256: str

    @property
    def name(self) -> str:
        return f"{self.artifact}-{self.version}.jar"

    def url(self, repository: str) -> str:
        return f"{repository}/{self.group.replace('.', '/')}/{self.artifact}/{self.version}/{self.name}"


def pinned() -> list[Jar]:
    """Kafka itself comes first."""
    lines = Path(__file__).with_name("jars.txt").read_text().splitlines()
    rows = (line.replace(":", " ").split() for line in lines if not line.startswith("#"))
    return [
        Jar(group, artifact, version, int(size), digest) for group, artifact, version, size, digest in rows
    ]


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "verdict-sidecar" / "kafka"


def fetch(jars: Sequence[Jar], folder: Path) -> list[Path]:
    """Downloads the jars that are missing or damaged, and returns the class path."""
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if missing := [jar for jar in jars if not _intact(jar, folder / jar.name)]:
            _download_all(missing, folder)
    return [folder / jar.name for jar in jars]


def _intact(jar: Jar, path: Path) -> bool:
    return path.is_file() and sha256(path.read_bytes()).hexdigest() == jar.sha256


def _download_all(jars: Sequence[Jar], folder: Path) -> None:
    from jgo.constants import MAVEN_CENTRAL_URL

    repository = os.environ.get(REPOSITORY_ENV, MAVEN_CENTRAL_URL).rstrip("/")
    total = sum(jar.size for jar in jars)
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    console.print(f"Downloading Apache Kafka, once ({total / 1e6:.0f} MB), to {folder}")
    with (
        Progress(BarColumn(), DownloadColumn(), console=console) as progress,
        httpx.Client(follow_redirects=True, timeout=60) as client,
    ):
        task = progress.add_task("", total=total)

        def download(jar: Jar) -> None:
            _download(jar, client, repository, folder, lambda size: progress.advance(task, size))

        threads = ThreadPoolExecutor(8)
        try:
            list(threads.map(download, jars))
        finally:
            threads.shutdown(cancel_futures=True)


def _download(
    jar: Jar, client: httpx.Client, repository: str, folder: Path, advance: Callable[[int], None]
) -> None:
    part = folder / f"{jar.name}.part"
    try:
        with client.stream("GET", jar.url(repository)) as response, part.open("wb") as file:
            if response.is_error:
                raise _unavailable(jar, f"HTTP {response.status_code}")
            for chunk in response.iter_bytes():
                advance(file.write(chunk))
        if not _intact(jar, part):
            raise _unavailable(jar, "it does not match its pinned checksum")
        part.replace(folder / jar.name)
    except httpx.HTTPError as error:
        raise _unavailable(jar, str(error) or type(error).__name__) from None
    finally:
        part.unlink(missing_ok=True)


def _unavailable(jar: Jar, why: str) -> SidecarError:
    return SidecarError(
        f"Could not download {jar.name}: {why}. Try again, or set {REPOSITORY_ENV} to a Maven mirror."
    )
