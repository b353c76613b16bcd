"""`sidecar review`."""

import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from sidecar.cli.common import ConfigOption, run_async
from sidecar.errors import InputError

if TYPE_CHECKING:
    from sidecar.cli.review_api import Api

app = typer.Typer(help="Work through the review queue. With no command, the same as `work`.")

Url = Annotated[
    str | None,
    typer.Option(
        envvar="SIDECAR_REVIEW_URL",
        help="A running console, with your token in SIDECAR_REVIEW_TOKEN. By default Kafka is read.",
    ),
]
Queue = Annotated[str | None, typer.Option(help="Only this queue.")]
Tenant = Annotated[str | None, typer.Option(help="Only this tenant.")]
Reviewer = Annotated[str | None, typer.Option(help="Your name, without --url. By default your login.")]
Id = Annotated[str, typer.Argument(metavar="ID", help="A verdict id, or an event id.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
AsJson = Annotated[bool, typer.Option("--json", help="JSON, an item a line.")]


@app.callback(invoke_without_command=True)
def review(context: typer.Context, config: ConfigOption = None, url: Url = None) -> None:
    context.obj = config, url
    if context.invoked_subcommand is None:
        work(context)


@app.command("list")
def list_items(
    context: typer.Context,
    config: ConfigOption = None,
    url: Url = None,
    queue: Queue = None,
    tenant: Tenant = None,
    groups: Annotated[bool, typer.Option("--groups", help="One line for each group of repeats.")] = False,
    settled: Annotated[bool, typer.Option("--settled", help="Settled items, the latest first.")] = False,
    limit: Annotated[int, typer.Option(min=1, max=500, help="The most lines.")] = 50,
    as_json: AsJson = False,
) -> None:
    """List pending items, in the order of work."""
    from sidecar.cli import review_screen

    async def command(api: "Api") -> None:
        path, status = "groups" if groups and not settled else "items", "settled" if settled else "pending"
        items = await api.call("GET", path, queue=queue, tenant=tenant, status=status, limit=limit)
        review_screen.print_list(items, await api.call("GET", "queues", tenant=tenant), as_json)

    _run(context, config, url, None, command)


@app.command()
def show(
    context: typer.Context, wanted: Id, config: ConfigOption = None, url: Url = None, as_json: AsJson = False
) -> None:
    """Show one item."""
    from sidecar.cli import review_screen

    async def command(api: "Api") -> None:
        review_screen.print_item(await api.call("GET", await api.path_of(wanted)), as_json)

    _run(context, config, url, None, command)


@app.command()
def work(
    context: typer.Context,
    config: ConfigOption = None,
    url: Url = None,
    queue: Queue = None,
    tenant: Tenant = None,
    reviewer: Reviewer = None,
) -> None:
    """Decide item after item, a key each."""
    from sidecar.cli import review_screen

    _run(context, config, url, reviewer, lambda api: review_screen.work(api, queue, tenant))


@app.command()
def decide(
    context: typer.Context,
    wanted: Id,
    decision: Annotated[Literal["approve", "reject", "dismiss"], typer.Argument()],
    config: ConfigOption = None,
    url: Url = None,
    reviewer: Reviewer = None,
    note: Annotated[str | None, typer.Option(help="Why. It goes into the new verdict's reason.")] = None,
    corrected: Annotated[str | None, typer.Option(help="The output as it should have been.")] = None,
    scope: Annotated[
        Literal["item", "identical", "group"], typer.Option(help="Settle its repeats too.")
    ] = "item",
    override: Annotated[bool, typer.Option("--override", help="Replace an earlier decision.")] = False,
    yes: Yes = False,
) -> None:
    """Approve or reject one item, or dismiss its finding and let the rest of its chain decide.

    Exits 2 if another decision came first.
    """
    from sidecar.cli import review_screen

    async def command(api: "Api") -> None:
        path = await api.path_of(wanted)
        ruling: dict[str, Any] = {"decision": decision, "note": note, "scope": scope, "override": override}
        item = await api.call("GET", path)
        ruling |= {"as_of": item["as_of"], "replaces": item["superseded_by"]}
        if corrected is not None:
            ruling["corrected_output"] = review_screen.as_output(corrected, item)
        if sys.stdin.isatty() and not yes and not await review_screen.agreed(api, item, ruling):
            raise InputError("Nothing was decided.")
        typer.echo(review_screen.said(ruling, await api.call("POST", f"{path}/decision", ruling)))

    _run(context, config, url, reviewer, command)


@app.command()
def undo(
    context: typer.Context,
    wanted: Id,
    config: ConfigOption = None,
    url: Url = None,
    reviewer: Reviewer = None,
) -> None:
    """Take back the decision for a group that settled this item. Its items return to their queue."""

    async def command(api: "Api") -> None:
        undone = await api.call("POST", f"{await api.path_of(wanted)}/undo")
        kept = f" Decided again or erased since, and left: {undone['kept']:,}." if undone["kept"] else ""
        _tell(undone, f"Undone. Back in the queue: {undone['returned']:,}.{kept}")

    _run(context, config, url, reviewer, command)


@app.command()
def label(
    context: typer.Context,
    wanted: Id,
    label: Annotated[Literal["pass", "fail"], typer.Argument(help="What the verdict should have been.")],
    config: ConfigOption = None,
    url: Url = None,
    tenant: Tenant = None,
    reviewer: Reviewer = None,
    note: Annotated[str | None, typer.Option(help="Why. It goes into the export.")] = None,
) -> None:
    """Label any event, also one that passed, so that it is exported as a test case. Its verdict stays."""

    async def command(api: "Api") -> None:
        labelling = {"id": wanted, "label": label, "note": note, "tenant": tenant}
        _tell(await api.call("POST", "labels", labelling), f"Labelled {label}. It is now in the export.")

    _run(context, config, url, reviewer, command)


@app.command()
def forget(
    context: typer.Context,
    config: ConfigOption = None,
    url: Url = None,
    event: Annotated[str | None, typer.Option(help="An event id.")] = None,
    conversation: Annotated[str | None, typer.Option(help="A conversation id.")] = None,
    tenant: Annotated[
        str | None, typer.Option(help="A whole tenant; or, beside an event or a conversation, whose it is.")
    ] = None,
    reviewer: Reviewer = None,
    yes: Yes = False,
) -> None:
    """Erase stored content from the queue and from exports, for good. Items that still wait are rejected."""
    given = {"event": event, "conversation": conversation, "tenant": tenant}
    # An unset variable in a script must not widen the erasure to a whole tenant.
    if "" in given.values() or not any(given.values()) or (event and conversation):
        raise InputError("Name an --event, a --conversation or a --tenant. Only --tenant goes with another.")
    if not yes:
        what = " of ".join(f"the {kind} {name!r}" for kind, name in given.items() if name)
        typer.confirm(f"Erase what is stored of {what}, for good?", abort=True)

    async def command(api: "Api") -> None:
        forgetting = {"event_id": event, "conversation": conversation, "tenant": tenant}
        forgot = await api.call("POST", "forget", forgetting)
        rejected = (
            f" Rejected, since they still waited: {forgot['rejected']:,}." if forgot["rejected"] else ""
        )
        _tell(forgot, f"Items erased: {forgot['items']:,}.{rejected}")

    _run(context, config, url, reviewer, command)


@app.command()
def export(
    context: typer.Context,
    config: ConfigOption = None,
    url: Url = None,
    queue: Queue = None,
    tenant: Tenant = None,
    bulk: Annotated[bool, typer.Option("--bulk", help="Also decisions made for a whole group.")] = False,
) -> None:
    """Print people's decisions as JSON lines, each with its event while that is kept."""

    async def command(api: "Api") -> None:
        async for chunk in api.stream("labels", queue=queue, tenant=tenant, bulk=bulk):
            sys.stdout.buffer.write(chunk)

    _run(context, config, url, None, command)


def _tell(answer: Any, done: str) -> None:
    from sidecar.cli.review_screen import SENT

    typer.echo(SENT if answer["result"] == "sent" else done)


def _run(
    context: typer.Context,
    config: Path | None,
    url: str | None,
    reviewer: str | None,
    command: Callable[["Api"], Awaitable[None]],
) -> None:
    from sidecar.cli import review_api

    outer_config, outer_url = context.obj
    config, url = config or outer_config, url or outer_url
    if url and reviewer:
        raise InputError("With --url, your name comes from the console. Leave out --reviewer.")

    async def connected() -> None:
        async with review_api.remote(url) if url else review_api.local(config, reviewer) as api:
            await command(api)

    run_async(connected())
