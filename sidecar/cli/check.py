"""`sidecar check`: one answer through a chain, with what each stage cost."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from sidecar.chain.context import Resources
from sidecar.chain.stage import Stage
from sidecar.cli.common import ConfigOption, exit_code, run_async
from sidecar.cli.judges import BaseUrlOption, JudgeOption, KeyEnvOption, Overrides, SetOption, chosen
from sidecar.cli.texts import read_text
from sidecar.config import Config, load
from sidecar.config.build import default_stages
from sidecar.errors import InputError
from sidecar.events import Verdict
from sidecar.judge.gateway import Gateway
from sidecar.judge.settings import JudgeSettings
from sidecar.telemetry import tracing
from sidecar.verifier import Verifier


def check(
    answer: Annotated[
        str | None,
        typer.Argument(metavar="ANSWER", help="The text to check. Without it, or with -, standard input."),
    ] = None,
    task: Annotated[str | None, typer.Option(metavar="TEXT", help="What the agent was asked.")] = None,
    source: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="Evidence. Repeat it for several.")
    ] = None,
    source_file: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Evidence, from a file.")
    ] = None,
    stage: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Repeat it for several. By default the config's chains; or else `standard` with a judge, "
            "and `secrets`, `pii`, `tools` and `actions` without.",
        ),
    ] = None,
    judge: JudgeOption = None,
    base_url: BaseUrlOption = None,
    api_key_env: KeyEnvOption = None,
    set_: SetOption = None,
    on_fail: Annotated[
        str | None, typer.Option(metavar="POLICY", help="`repair` also shows a mended answer.")
    ] = None,
    agent: Annotated[str | None, typer.Option(metavar="NAME", help="To match a chain of the config.")] = None,
    tenant: Annotated[
        str | None, typer.Option(metavar="NAME", help="To match a chain of the config.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the verdict as JSON.")] = False,
    config: ConfigOption = None,
) -> None:
    """Check one answer. Exits 0 for pass, 1 for fail, 2 for bad usage, and 3 if it could not decide."""
    settings = load(config)
    event = {
        "output": _answer(answer),
        "input": task,
        "sources": [
            *(source or ()),
            *({"id": path.name, "text": read_text(path)} for path in source_file or ()),
        ]
        or None,
        "agent": agent,
        "tenant": tenant,
    }
    names = [name.strip() for listed in stage or () for name in listed.split(",")]
    specs: list[Stage | str] = [*names] or [
        s for chain in settings.live_chains.values() for s in chain.stages
    ]
    wanted = not specs or "repair" in (on_fail or "") or _asks_a_judge(Overrides(set_).stages(specs))
    judges = chosen(judge, base_url, api_key_env, settings.judges, default=wanted)
    if not specs:
        names = ["standard"] if judges else default_stages(Resources(Gateway({})))
        if not judges:
            typer.echo(
                "No judge, so only rules run. Give --judge MODEL to check the answer itself.", err=True
            )
    with tracing.exporting():
        verifier = _verifier(settings, names, judges, Overrides(set_), on_fail, several=bool(judge))
        verdict = run_async(_verdict(verifier, event))
    if as_json:
        typer.echo(verdict.model_dump_json(ensure_ascii=True))
    else:
        from sidecar.cli.costs import show

        show(verdict)
    raise typer.Exit(exit_code([verdict.outcome]))


def _answer(given: str | None) -> str:
    if given not in (None, "-"):
        return str(given)
    if given is None and sys.stdin.isatty():
        raise InputError("Give the answer to check, as an argument or on standard input.")
    if not (text := read_text("-")).strip():
        raise InputError("Standard input is empty, so there is no answer to check.")
    return text


def _asks_a_judge(stages: Sequence[Stage]) -> bool:
    return any(stage.plan() or _asks_a_judge(stage.nested()) for stage in stages)


def _verifier(
    config: Config,
    names: list[str],
    judges: dict[str, JudgeSettings],
    overrides: Overrides,
    on_fail: str | None,
    several: bool,
) -> Verifier:
    bench = list(judges) if several else []
    judges = overrides.judges(judges)
    if names:
        stages, budget = overrides.stages(names, bench), overrides.budget()
        overrides.finish()
        return Verifier(*stages, config=config, judges=judges, budget=budget, on_fail=on_fail)
    chains = {
        name: chain.model_copy(
            update={"stages": overrides.stages(chain.stages, bench), "budget": overrides.budget(chain.budget)}
        )
        for name, chain in config.live_chains.items()
    }
    overrides.finish()
    return Verifier(config=config.model_copy(update={"chains": chains}), judges=judges, on_fail=on_fail)


async def _verdict(verifier: Verifier, event: dict[str, Any]) -> Verdict:
    async with verifier:
        return await verifier.averify(event)
