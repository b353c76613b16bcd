"""`sidecar emit`."""

import sys
from typing import Annotated

import typer

from sidecar.cli.common import ConfigOption, FileArgument, FormatOption
from sidecar.cli.rows import Rows
from sidecar.config import load
from sidecar.errors import InputError


def emit(
    file: FileArgument,
    config: ConfigOption = None,
    format: FormatOption = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the events, and publish nothing.")
    ] = False,
) -> None:
    """Publish a file's events to the input topic."""
    settings = load(config)
    rows = Rows(file, format, settings.ingest)
    if dry_run:
        for turn in rows:
            sys.stdout.buffer.write(turn.event.to_record() + b"\n")
        return rows.finish()

    from sidecar.emitter import Emitter, EmitterFull

    count, emitter = 0, Emitter(config=settings)
    emitter.connect()
    with emitter:
        for turn in rows:
            try:
                try:
                    emitter.emit(turn.event)
                except EmitterFull:
                    emitter.flush()
                    emitter.emit(turn.event)
                count += 1
            except InputError as error:
                rows.fault(turn.place, str(error))
    print(f"Published {count:,} events to {emitter.topic}.", file=sys.stderr)
    return rows.finish()
