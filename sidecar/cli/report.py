"""`sidecar report`."""

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sidecar.cli.common import ConfigOption, run_async
from sidecar.cli.review import Tenant, Url
from sidecar.errors import InputError

if TYPE_CHECKING:
    from sidecar.cli.review_api import Api


def report(
    config: ConfigOption = None,
    url: Url = None,
    since: Annotated[str, typer.Option(metavar="PERIOD", help="How far back, from 1h to 30d.")] = "7d",
    tenant: Tenant = None,
    agent: Annotated[str | None, typer.Option(help="Only this agent.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=500, help="The most kinds.")] = 20,
    themes: Annotated[bool, typer.Option(help="Cluster judges' reasons with the local embedder.")] = True,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object.")] = False,
) -> None:
    """Rank the failures of a period by agent and kind."""
    from sidecar.cli import report_screen, review_api, shadow_screen
    from sidecar.review.report import Period

    # Before Kafka is read, which can take a while.
    Period.of(since, 0)

    async def fetch() -> Any:
        async with review_api.remote(url) if url else review_api.local(config, None) as api:
            found = await api.call("GET", "report", since=since, tenant=tenant, agent=agent, limit=limit)
            found["shadows"] = await api.call("GET", "shadows", since=since, tenant=tenant, agent=agent)
            if themes:
                await _add_themes(api, found["failures"], since=since, tenant=tenant)
            return found

    found = run_async(fetch())
    if as_json:
        print(json.dumps(found))
    else:
        report_screen.print_report(found)
        shadow_screen.print_trials(found["shadows"])


async def _add_themes(api: "Api", failures: list[Any], **query: str | None) -> None:
    from sidecar.cli.terminal import printable

    try:
        for failure in failures:
            if failure["stage"] is not None:
                names = {"agent": failure["agent"], "stage": failure["stage"]}
                failure["themes"] = await api.call("GET", "report/themes", **names, **query)
    except InputError as error:
        typer.echo(f"warning: the reasons were not clustered: {printable(str(error))}", err=True)
