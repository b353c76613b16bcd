"""`sidecar drift`."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Annotated, TypeVar

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from sidecar.cli.common import ConfigOption, run_async
from sidecar.cli.terminal import printable
from sidecar.config import Config, load
from sidecar.drift.catalogue import show
from sidecar.drift.status import SignalStatus, StreamStatus
from sidecar.errors import InputError
from sidecar.kafka.cluster import Cluster
from sidecar.service.monitor import actions

T = TypeVar("T")
JsonOption = Annotated[bool, typer.Option("--json", help="A JSON object per line.")]

app = typer.Typer(no_args_is_help=True, help="See what has changed, accept it, or send examples to review.")


@app.command()
def status(
    stream: Annotated[str | None, typer.Argument(help="Show this stream's signals.")] = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the streams, or one stream's signals."""
    found = _on_cluster(load(config), actions.statuses)
    chosen = list(found.values()) if stream is None else [_known(found, stream)]
    if as_json:
        for each in chosen:
            typer.echo(each.model_dump_json(ensure_ascii=True))
    elif stream is None:
        rows = [
            (each.stream, each.state, f"{each.events:,}", ", ".join(_names(each, "drifting")))
            for each in chosen
        ]
        _table(("Stream", "State", "Events", "Changed"), rows)
    else:
        signals = [
            (row.signal, row.category or row.chain or "", row.state, *_figures(row))
            for row in chosen[0].signals
        ]
        _table(("Signal", "Of", "State", "Normal", "Now"), signals)


@app.command()
def alerts(config: ConfigOption = None, as_json: JsonOption = False) -> None:
    """List the alerts, oldest first."""
    found = _on_cluster(load(config), actions.alerts)
    if as_json:
        for alert in found:
            typer.echo(alert.model_dump_json(ensure_ascii=True))
        return
    rows = [
        (
            alert.id,
            alert.stream,
            f"{alert.onset_time:%Y-%m-%d %H:%M}" if alert.onset_time else "",
            alert.summary,
        )
        for alert in found
    ]
    _table(("Id", "Stream", "Since (UTC)", "Change"), rows)


@app.command()
def accept(
    stream: str,
    signal: Annotated[list[str] | None, typer.Option(help="Only this signal. Repeat it for several.")] = None,
    config: ConfigOption = None,
) -> None:
    """Accept a stream's new behaviour: it learns its normal again from its next events."""
    settings = load(config)

    async def work(cluster: Cluster) -> None:
        names = _names(_known(await actions.statuses(cluster), stream))
        for name in set(signal or ()) - set(names):
            raise InputError(f"The stream has no signal {name!r}. It has {', '.join(names)}.")
        await actions.accept(cluster, stream, signal or ())

    _on_cluster(settings, work)
    typer.echo(
        f"{printable(stream)} learns its normal from its next {settings.drift.reference:,} events, "
        "except for signals that were accepted before and have not alerted since."
    )


@app.command()
def review(
    alert: Annotated[str, typer.Argument(help="An id from `sidecar drift alerts`.")],
    config: ConfigOption = None,
) -> None:
    """Send an alert's examples to the review queue `drift`."""
    settings = load(config)

    async def work(cluster: Cluster) -> tuple[int, int]:
        for found in await actions.alerts(cluster):
            if found.id == alert:
                return await actions.send_to_review(settings, cluster, found), len(found.sources)
        raise InputError(f"There is no alert {alert!r}. `sidecar drift alerts` lists them.")

    sent, examples = _on_cluster(settings, work)
    gone = f" Kafka no longer holds the verdicts of the other {examples - sent}." if sent < examples else ""
    typer.echo(f"Sent {sent} to the review queue {actions.QUEUE}.{gone}")


def _on_cluster(config: Config, work: Callable[[Cluster], Awaitable[T]]) -> T:
    async def connected() -> T:
        async with Cluster(config.kafka, config.topics) as cluster:
            return await work(cluster)

    return run_async(connected())


def _known(found: dict[str, StreamStatus], stream: str) -> StreamStatus:
    if stream not in found:
        raise InputError(f"The monitor knows no stream {stream!r}. `sidecar drift status` lists them.")
    return found[stream]


def _names(stream: StreamStatus, state: str | None = None) -> list[str]:
    return list(dict.fromkeys(row.signal for row in stream.signals if state in (None, row.state)))


def _figures(row: SignalStatus) -> list[str]:
    return ["" if value is None else show(row.signal, value) for value in (row.reference, row.window)]


def _table(header: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> None:
    table = Table(*header, box=None, pad_edge=False)
    table.columns[0].no_wrap = True
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console().print(table if rows else "None yet.")
