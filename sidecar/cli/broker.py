"""`sidecar broker`: a local Apache Kafka, until stopped."""

import contextlib
import re
import signal
import time
from pathlib import Path
from typing import Annotated

import typer

from sidecar.cli.common import ConfigOption


def broker(
    config: ConfigOption = None,
    port: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=65535,
            help="The port, on 127.0.0.1. By default the config's, if that is a local one, or 9092.",
        ),
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(
            file_okay=False, help="Keep the records in this folder. Otherwise they end with the broker."
        ),
    ] = None,
) -> None:
    """Run a local Apache Kafka on loopback, until stopped. Prints its address once it serves."""
    from sidecar.config import load
    from sidecar.kafka.local import LocalKafka

    if port is None:
        local = re.match(r"(?:localhost|127\.0\.0\.1):(\d{1,5})\b", load(config).kafka.bootstrap_servers)
        port = int(local[1]) if local else 9092
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), LocalKafka(port, data) as kafka:
        typer.echo(kafka.bootstrap)
        typer.echo("Kafka is ready. Press Ctrl-C to stop it.", err=True)
        while True:
            time.sleep(0.5)
            kafka.check()
