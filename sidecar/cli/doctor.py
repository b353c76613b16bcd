"""`sidecar doctor`."""

import json
import shlex
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from typing import Annotated

import typer

from sidecar.cli.common import ConfigOption, run_async
from sidecar.cli.terminal import printable
from sidecar.config import Config, load
from sidecar.doctor import cluster, collector, registry, stages
from sidecar.doctor.check import Check
from sidecar.errors import ConfigError
from sidecar.kafka.access import Acl
from sidecar.kafka.topics import INPUT
from sidecar.service import acls
from sidecar.service.app import chosen
from sidecar.service.role import Role
from sidecar.telemetry import logs

_COLOURS = {"ok": "green", "warning": "yellow", "problem": "red"}


def doctor(
    config: ConfigOption = None,
    role: Annotated[
        list[str] | None, typer.Option(help="Check only what this role needs. Repeat it for several.")
    ] = None,
    call: Annotated[bool, typer.Option(help="Send each judge one short request, outside `budgets`.")] = True,
    only_acls: Annotated[
        bool, typer.Option("--acls", help="Only print the ACLs needed, as arguments for `kafka-acls --add`.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="A JSON line for each check.")] = False,
) -> None:
    """Check the broker, ACLs, topics, schema registry, judges, models and collector, and say what to fix.

    Exits 1 on a problem. It changes nothing in Kafka. Like the service, it downloads a model that it lacks.
    """
    settings = load(config)
    roles = chosen(settings, role or [])
    if only_acls:
        typer.echo("\n".join(_grants(acls.needed(settings, roles))))
        return
    logs.configure(settings.log_level)
    statuses = set()

    def show(check: Check) -> None:
        statuses.add(check.status)
        status = typer.style(check.status.ljust(8), _COLOURS[check.status])
        typer.echo(
            json.dumps(check._asdict())
            if as_json
            else f"{status} {check.part:<10} {printable(check.message)}"
        )

    async def examine() -> None:
        async for check in _checks(settings, roles, call):
            show(check)

    run_async(examine())
    show(collector.examine())
    raise typer.Exit(int("problem" in statuses))


async def _checks(config: Config, roles: list[Role], call: bool) -> AsyncIterator[Check]:
    names = {role.name for role in roles}
    parts = {"broker": cluster.examine(config, roles), "keys": _keys(config, names)}
    if any(INPUT in role.needs(config).reads for role in roles):
        parts["registry"] = registry.examine(config)
    if any(role.needs(config).engine for role in roles):
        parts["chains"] = stages.examine(config, call)
    for part, checks in parts.items():
        try:
            async for check in checks:
                yield check
        except ConfigError as error:
            yield Check("problem", part, str(error))


async def _keys(config: Config, roles: set[str]) -> AsyncIterator[Check]:
    if config.audit and "audit" in roles:
        config.audit.load_keys()
        yield Check("ok", "keys", "The audit key is set.")
    if config.ingest.gate.enabled and "verify" in roles:
        from sidecar.service.http.ingest import gate_tokens

        if gate_tokens(config):
            yield Check("ok", "keys", "The gate's tokens are set.")
    if "notify" in roles:
        from sidecar.service.notify.receiver import Receiver

        names = [Receiver(each, config.console.address).name for each in config.notify]
        yield Check("ok", "keys", f"These hold a webhook's URL, which was not called: {', '.join(names)}.")
    if "scores" in roles:
        from sidecar.service.scores.servers import server_of

        for each in config.scores:
            server_of(each)
            yield Check("ok", "keys", f"{each.label} is set up for scores; not called.")
    if config.console.enabled and "review" in roles:
        from sidecar.console.identity import Identities

        if Identities(config.console).uses_tokens:
            yield Check("ok", "keys", "Every reviewer has a token.")


def _grants(needed: list[Acl]) -> Iterator[str]:
    """A line for each set of operations, with all the resources that need just those."""
    operations: defaultdict[tuple[str, str, bool], list[str]] = defaultdict(list)
    for acl in needed:
        operations[acl.resource, acl.name, acl.prefixed].append(f"--operation {acl.operation}")
    lines: defaultdict[str, list[str]] = defaultdict(list)
    for (resource, name, prefixed), granted in operations.items():
        start = " ".join(granted) + (" --resource-pattern-type prefixed" if prefixed else "")
        lines[start].append(f"--{resource.replace(' ', '-')} {shlex.quote(name)}")
    return (" ".join([start, *resources]) for start, resources in lines.items())
