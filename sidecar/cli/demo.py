"""`sidecar demo`."""

import asyncio
import json
import signal
import socket
import tempfile
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer
import yaml
from rich.console import Console
from rich.text import Text

from sidecar.cli import demo_traffic, judges, tail
from sidecar.cli.common import ConfigOption, run_async
from sidecar.cli.run import service_of
from sidecar.cli.terminal import printable
from sidecar.config import Config, load
from sidecar.errors import ConfigError
from sidecar.events import NO_USAGE, AgentOutput, DeadLetter, Verdict
from sidecar.kafka import topics
from sidecar.kafka.local import LocalKafka
from sidecar.kafka.reader import Reader
from sidecar.kafka.records import Outgoing
from sidecar.service.app import Service, chosen
from sidecar.telemetry import logs, tracing

_RULES = ["secrets", "pii", "tools", "actions", "figures"]
_WHOLE = {"scope": "conversation", "stages": ["stuck"]}


def demo(
    config: ConfigOption = None,
    judge: judges.JudgeOption = None,
    base_url: judges.BaseUrlOption = None,
    api_key_env: judges.KeyEnvOption = None,
    keep: Annotated[bool, typer.Option("--keep", help="Stay up afterwards, for your own events.")] = False,
    models: Annotated[bool, typer.Option(help="Run the local model too: a download of 90 MB.")] = True,
) -> None:
    """Start a local Kafka and the sidecar, send sample traffic, and show each verdict.

    No judge is asked unless --judge or the config names one.
    """
    given, notes = load(config), Console(stderr=True, highlight=False, soft_wrap=True)
    asked = judges.chosen(judge, base_url, api_key_env, given.judges, default=False)
    logs.configure("warning")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if models:
        models = _has_model(given, notes)
    stages = _RULES + (["similarity"] if models else []) + (["grounded"] if asked else [])
    notes.print("Starting Apache Kafka...")
    with LocalKafka(9092, any_port=True) as kafka, tempfile.TemporaryDirectory() as folder:
        ours: dict[str, Any] = {
            "kafka": {"bootstrap_servers": kafka.bootstrap},
            "http": {"port": _preferred(given.http.port)},
            "console": {"port": _preferred(given.console.port)},
        }
        # The config's own cluster and login play no part here, and nobody is told of made-up failures.
        settings = Config.model_validate(
            {
                **dict(given),
                **ours,
                "judges": asked,
                "notify": [],
                "scores": [],
                "chains": given.chains or {"demo": {"stages": stages}, "conversations": _WHOLE},
                "topics": {"partitions": 1},
                "drift": given.drift.model_copy(update={"semantic": given.drift.semantic and models}),
            }
        )
        client_file = Path(folder, "demo.yaml")
        client_file.write_text(yaml.safe_dump({"kafka": ours["kafka"]}))
        with tracing.exporting(settings.tracing.sample):
            run_async(_run(settings, client_file if keep else None, notes))


def _has_model(config: Config, notes: Console) -> bool:
    from sidecar.models.library import Library

    try:
        Library(config.models).embedder()
    except ConfigError as error:
        notes.print(Text(f"The demo runs without `similarity`: {printable(str(error))}", "yellow"))
        return False
    return True


def _preferred(port: int) -> int:
    """0, which means any, if the port is taken."""
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return 0
    return port


async def _run(config: Config, client_file: Path | None, notes: Console) -> None:
    service = service_of(config, chosen(config))
    running = asyncio.create_task(service.run())
    showing = asyncio.create_task(_show(service, client_file, notes))
    await asyncio.wait([running, showing], return_when=asyncio.FIRST_COMPLETED)
    service.status.stopping.set()
    await running
    if showing.done():
        showing.result()
    showing.cancel()


async def _show(service: Service, client_file: Path | None, notes: Console) -> None:
    await service.status.connected.wait()
    cluster, out = service.cluster, Console(highlight=False)
    assert service.engine
    for chain in service.engine.chains:
        notes.print(Text(f"Chain {chain.name}: {', '.join(step.label for step in chain.steps)}\n"))
    samples = [json.dumps({"agent": "support", **event}).encode() for event in demo_traffic.events()]
    samples.append(demo_traffic.MALFORMED)
    seen: list[Verdict | DeadLetter] = []
    async with Reader(cluster, [cluster.name(topics.VERDICTS), cluster.name(topics.DEAD_LETTERS)]) as reader:

        async def show_more() -> None:
            for record in await reader.poll():
                if record.topic == cluster.name(topics.DEAD_LETTERS):
                    seen.append(letter := DeadLetter.model_validate_json(record.value or b""))
                    out.print(
                        Text.assemble((f"{'dead letter':<45}", "bold blue"), printable(letter.reason)),
                        soft_wrap=True,
                    )
                    continue
                for verdict in tail.verdicts([record]):
                    seen.append(verdict)
                    out.print(tail.line(verdict), soft_wrap=True)
            if problem := service.resources.judges.problem():
                raise ConfigError(problem)

        await cluster.publish(
            *(Outgoing(service.config.topics.input[0].name, None, sample) for sample in samples)
        )
        last = AgentOutput.model_validate_json(samples[-2])
        while len(seen) < len(samples) + bool(service.engine.joins(last)):
            await show_more()
        out.print(f"\n{_summary(seen)}", markup=False, soft_wrap=True)
        if client_file is None:
            notes.print("Run it with --keep to review the escalations and send events of your own.")
            return
        while service.health.problems():  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        notes.print(
            f"\nConsole: http://127.0.0.1:{service.status.ports['console']}   Metrics: http://127.0.0.1:{service.status.ports['http']}/metrics"
            f"\nKafka: {service.config.kafka.bootstrap_servers}. Send an event of your own, and stop with Ctrl-C:\n\n"
            f"""  echo '{{"output": "Hello."}}' | sidecar emit - --config {client_file}\n""",
            markup=False,
        )
        while True:
            await show_more()


def _summary(seen: list[Verdict | DeadLetter]) -> str:
    verdicts = [item for item in seen if isinstance(item, Verdict)]
    whole = [verdict for verdict in verdicts if verdict.scope == "conversation"]
    records = [item for item in seen if item not in whole]
    counts = Counter(item.outcome if isinstance(item, Verdict) else "dead letter" for item in records)
    usage = sum((verdict.usage for verdict in verdicts), NO_USAGE)
    cost = "cost unknown" if usage.cost_usd is None else f"${usage.cost_usd:.4f}"
    return (
        f"{len(records)} records: {', '.join(f'{count} {name}' for name, count in counts.most_common())}. "
        f"{''.join(f'1 conversation: {verdict.outcome}. ' for verdict in whole)}"
        f"{sum(verdict.action == 'escalate' for verdict in verdicts)} went to review. "
        f"{usage.calls} judge calls, {usage.input_tokens + usage.output_tokens} tokens, {cost}."
    )
