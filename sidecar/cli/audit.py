"""`sidecar audit`."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from sidecar.audit import secret
from sidecar.audit.check import Checker, Report
from sidecar.audit.keys import Keys, read_public
from sidecar.audit.lines import Checkpoint
from sidecar.audit.settings import AuditSettings
from sidecar.audit.stores import FileStore, read_lines
from sidecar.cli.common import ConfigOption, run_async
from sidecar.cli.terminal import printable
from sidecar.cli.texts import read_text
from sidecar.config import Config, load
from sidecar.errors import ConfigError, InputError

TrailArgument = Annotated[
    str | None,
    typer.Argument(
        metavar="[FILE]", help="A trail or an export, or - for standard input. By default, Kafka."
    ),
]
KeyOption = Annotated[
    str | None,
    typer.Option(
        metavar="KEY|FILE", help="The public key to trust. By default, that of the secret key in AUDIT_KEY."
    ),
]
CheckpointOption = Annotated[
    str | None, typer.Option(metavar="FILE", help="A checkpoint kept elsewhere, which the trail must reach.")
]
FromOption = Annotated[int, typer.Option("--from", min=1, metavar="N", help="Start at this record.")]

app = typer.Typer(no_args_is_help=True, help="Verify or export the audit trail, and make its key.")


@app.command()
def keygen() -> None:
    """Print a new secret key."""
    typer.echo(secret.generate())


@app.command("public-key")
def print_public_key(config: ConfigOption = None) -> None:
    """Print the public key, which is all that an auditor needs."""
    typer.echo(_keys(load(config)).current.public)


@app.command()
def verify(
    file: TrailArgument = None,
    public_key: KeyOption = None,
    checkpoint: CheckpointOption = None,
    first: FromOption = 1,
    as_json: Annotated[bool, typer.Option("--json", help="The result as JSON.")] = False,
    config: ConfigOption = None,
) -> None:
    """Check the trail. Exits 0 if it is intact, and 1 if not, naming the first bad record."""
    settings = load(config)
    checker = _checker(settings, public_key, checkpoint, first)
    _read(file, settings, first, checker.read)
    report = checker.report()
    if as_json:
        fault, last = report.fault, report.checkpoint
        result = {"intact": bool(report), "fault": fault and asdict(fault), "torn": report.torn}
        typer.echo(json.dumps({**result, "checkpoint": last and json.loads(last.to_json())}))
    else:
        typer.echo(_summary(report, first, checkpoint is not None))
    raise typer.Exit(0 if report else 1)


@app.command()
def export(
    file: TrailArgument = None,
    out: Annotated[Path | None, typer.Option(help="A new file. By default, standard output.")] = None,
    public_key: KeyOption = None,
    checkpoint: CheckpointOption = None,
    first: FromOption = 1,
    config: ConfigOption = None,
) -> None:
    """Copy the trail as JSON Lines, and check it. A broken trail is copied whole, and exits 1."""
    settings = load(config)
    checker = _checker(settings, public_key, checkpoint, first)
    with _output(out) as output:
        shown = output.isatty()

        def copy(line: bytes) -> None:
            checker.read(line)
            if checker.begun:
                output.write(printable(line.decode(errors="replace"), lines=True).encode() if shown else line)

        _read(file, settings, first, copy)
    report = checker.report()
    typer.echo(_summary(report, first, checkpoint is not None), err=True)
    raise typer.Exit(0 if report else 1)


@app.command("checkpoint")
def print_checkpoint(
    file: TrailArgument = None,
    public_key: KeyOption = None,
    checkpoint: CheckpointOption = None,
    first: FromOption = 1,
    config: ConfigOption = None,
) -> None:
    """Check the trail, and print its last checkpoint. Keep that where the trail's writers cannot reach."""
    settings = load(config)
    checker = _checker(settings, public_key, checkpoint, first)
    _read(file, settings, first, checker.read)
    if not (report := checker.report()) or not report.checkpoint:
        typer.echo(_summary(report, first, checkpoint is not None), err=True)
        raise typer.Exit(1)
    typer.echo(report.checkpoint.to_json())


def _keys(config: Config) -> Keys:
    return (config.audit or AuditSettings()).load_keys()


def _checker(config: Config, public: str | None, checkpoint: str | None, first: int) -> Checker:
    against = Checkpoint.from_json(read_text(checkpoint)) if checkpoint is not None else None
    if public is not None:
        # What is neither a key nor a file may be the secret, given by mistake, and so is not repeated.
        return Checker(read_public(read_text(public) if _is_file(public) else public), against, first)
    try:
        keys = _keys(config)
    except ConfigError as error:
        raise ConfigError(f"{error} To check a trail without it, give --public-key.") from None
    return Checker(keys.current.public, against, first, keys)


def _is_file(name: str) -> bool:
    try:
        return Path(name).exists()
    except OSError:
        return False


def _read(file: str | None, config: Config, first: int, take: Callable[[bytes], None]) -> None:
    if file is None:
        return run_async(_read_topic(config, first, take))
    for line in read_lines(sys.stdin.buffer) if file == "-" else FileStore(file).lines():
        take(line)
    return None


async def _read_topic(config: Config, first: int, take: Callable[[bytes], None]) -> None:
    from sidecar.kafka.cluster import Cluster
    from sidecar.service.audit.trail_topic import TrailTopic

    async with Cluster(config.kafka, config.topics) as cluster:
        if await (topic := TrailTopic(cluster)).exists():
            async for batch in topic.batches(first):
                for line in batch.split(b"\n"):
                    take(line + b"\n")


@contextmanager
def _output(path: Path | None) -> Iterator[BinaryIO]:
    if path is None:
        yield sys.stdout.buffer
        return
    try:
        file = path.open("xb")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    try:
        with file:
            yield file
    except BaseException:
        # Part of a trail would pass for a shorter one.
        path.unlink()
        raise


def _summary(report: Report, first: int, compared: bool) -> str:
    last = report.checkpoint
    if report.fault or not last:
        return f"BROKEN. {report.fault}"
    notes = [f"Intact: records {first} to {last.seq}, signed by {last.key}."]
    if report.torn:
        notes.append("The last line is incomplete, as after a crash, and is not part of the trail.")
    if not compared:
        notes.append("Only --checkpoint can show that no later record has been cut off.")
    return "\n".join(notes)
