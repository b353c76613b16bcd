"""`sidecar rank`: the best of several candidates."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import TypeAdapter, ValidationError
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from sidecar.cli.common import ConfigOption, exit_code, run_async
from sidecar.cli.costs import show
from sidecar.cli.judges import BaseUrlOption, JudgeOption, KeyEnvOption, Overrides, SetOption, chosen
from sidecar.cli.terminal import printable
from sidecar.cli.texts import read_text
from sidecar.config import load
from sidecar.errors import InputError
from sidecar.events import Verdict
from sidecar.events.wire import explain
from sidecar.stages.judged.rank import Rank
from sidecar.stages.judged.voting import Weight
from sidecar.telemetry import tracing
from sidecar.verifier import Verifier


def _repeatable(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=f"{help} Repeat it for several.")


def rank(
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE...", help="A file for each candidate; - is standard input."),
    ] = None,
    candidate: Annotated[
        list[str] | None, _repeatable("TEXT", "A candidate as text, named by its number.")
    ] = None,
    task: Annotated[
        str | None, typer.Option(metavar="TEXT", help="What the candidates are meant to do.")
    ] = None,
    criterion: Annotated[
        list[str] | None,
        _repeatable("NAME[=WEIGHT][:DESCRIPTION]", "By default, correctness and completeness."),
    ] = None,
    context: Annotated[str | None, typer.Option(metavar="TEXT", help="Background for the judges.")] = None,
    evidence: Annotated[
        list[Path] | None, _repeatable("FILE", "Evidence that bears on all candidates.")
    ] = None,
    evidence_for: Annotated[
        list[str] | None, _repeatable("CANDIDATE=FILE", "One candidate's own evidence, such as its test log.")
    ] = None,
    judge: JudgeOption = None,
    weight: Annotated[list[str] | None, _repeatable("MODEL=NUMBER", "A judge's weight; otherwise 1.")] = None,
    repeats: Annotated[int, typer.Option(help="Calls for each judge and pair, rounded up to even.")] = 1,
    base_url: BaseUrlOption = None,
    api_key_env: KeyEnvOption = None,
    set_: SetOption = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the verdict here, as JSON.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the verdict as JSON.")] = False,
    config: ConfigOption = None,
) -> None:
    """Choose the best of several candidates, or grade one.

    Exits 0 with a winner, 1 if a single candidate fails, 2 for bad usage, and 3 if it could not decide.
    """
    settings = load(config)
    event = {
        "input": task,
        "candidates": _candidates(files or [], candidate or [], evidence_for or []),
        "sources": [{"id": path.name, "text": read_text(path)} for path in evidence or ()] or None,
    }
    if output:
        _require_writable(
            output,
            [*(files or ()), *(evidence or ()), *(each.rpartition("=")[2] for each in evidence_for or ())],
        )
    judges = chosen(judge, base_url, api_key_env, settings.judges)
    options = {"judges": _weights(list(judges), weight or []), "repeats": repeats, "context": context}
    if criterion:
        options["criteria"] = [_criterion(text) for text in criterion]
    overrides = Overrides(set_)
    stages, judges, budget = overrides.stages([_stage(options)]), overrides.judges(judges), overrides.budget()
    overrides.finish()

    async def decide() -> Verdict:
        async with Verifier(*stages, config=settings, judges=judges, budget=budget) as verifier:
            return await verifier.averify(event)

    with tracing.exporting():
        verdict = run_async(decide())
    if as_json:
        typer.echo(verdict.model_dump_json(ensure_ascii=True))
    else:
        show(verdict)
        if verdict.stages and "ranking" in verdict.stages[0].details:
            Console(highlight=False).print(_ranking(verdict.stages[0].details))
    if output:
        output.write_text(verdict.model_dump_json(indent=2) + "\n", encoding="utf-8")
    raise typer.Exit(exit_code([verdict.outcome]))


def _stage(options: dict[str, Any]) -> Rank:
    try:
        return Rank.model_validate(options)
    except ValidationError as error:
        raise InputError(explain(error)) from None


def _candidates(files: list[str], texts: list[str], evidence: list[str]) -> list[dict[str, str]]:
    named = {name: read_text(name) for name in files} | {str(n): text for n, text in enumerate(texts, 1)}
    if not named:
        raise InputError("Give the candidates: a file for each, or --candidate TEXT.")
    if len(named) < len(files) + len(texts):
        raise InputError("A candidate is named twice.")
    for assignment in evidence:
        name = max((name for name in named if assignment.startswith(f"{name}=")), key=len, default=None)
        if name is None:
            raise InputError(f"--evidence-for takes CANDIDATE=FILE. The candidates are: {', '.join(named)}.")
        named[name] += f"\n\nEvidence for this candidate:\n{read_text(assignment.removeprefix(f'{name}='))}"
    return [{"id": name, "output": text} for name, text in named.items()]


def _criterion(text: str) -> dict[str, str]:
    head, _, description = text.partition(":")
    name, equals, weight = head.partition("=")
    return {"name": name.strip(), "description": description.strip(), "weight": weight if equals else "1"}


def _weights(judges: list[str], assignments: list[str]) -> dict[str, float]:
    weights = dict.fromkeys(judges, 1.0)
    for assignment in assignments:
        name, _, weight = assignment.rpartition("=")
        try:
            weights[judges[judges.index(name)]] = TypeAdapter(Weight).validate_python(weight)
        except ValueError:
            raise InputError(
                f"--weight {assignment}: give MODEL=NUMBER, above 0, for one of: {', '.join(judges)}."
            ) from None
    return weights


def _require_writable(output: Path, inputs: list[str | Path]) -> None:
    """Found out before any judge is paid."""
    if output.resolve() in {Path(each).resolve() for each in inputs}:
        raise InputError(f"{output}: --output would overwrite an input.")
    if output.is_dir() or not os.access(output if output.exists() else output.parent, os.W_OK):
        raise InputError(f"{output}: cannot be written.")


def _ranking(details: dict[str, Any]) -> Table:
    ranking = details["ranking"]
    criteria = list(dict.fromkeys(name for row in ranking for name in row["criteria"]))
    caption = f"Confidence {details['confidence']:.2f}, disagreement {details['disagreement']:.2f}"
    table = Table(
        box=box.SIMPLE, pad_edge=False, caption=caption, caption_justify="left", min_width=len(caption)
    )
    table.add_column("Candidate", overflow="fold")
    for heading in ("Wins", "Score", *criteria):
        table.add_column(Text(printable(heading)), justify="right", overflow="fold")
    for row in ranking:
        scores = [row["score"], *map(row["criteria"].get, criteria)]
        name = Text(printable(row["id"]), "bold" if row["id"] == details["winner"] else "")
        table.add_row(name, str(row["wins"]), *("" if score is None else f"{score:.2f}" for score in scores))
    return table
