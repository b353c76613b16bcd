"""`sidecar broker`: a local Apache Kafka, until stopped."""

import contextlib
import signal
import time
from pathlib import Path
from typing import Annotated

import typer


def broker(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port, on 127.0.0.1.")] = 9092,
    data: Annotated[
        Path | None,
        typer.Option(
            file_okay=False, help="Keep the records in this folder. Otherwise they end with the broker."
        ),
    ] = None,
) -> None:
    """Run a local Apache Kafka on loopback, until stopped. Prints its address once it serves."""
    from sidecar.kafka.local import LocalKafka

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), LocalKafka(port, data) as kafka:
        typer.echo(kafka.bootstrap)
        typer.echo("Kafka is ready. Press Ctrl-C to stop it.", err=True)
        while True:
            time.sleep(0.5)
            kafka.check()
