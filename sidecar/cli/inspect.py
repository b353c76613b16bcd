"""`sidecar inspect`."""

import contextlib
import gc
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from sidecar.cli.common import ConfigOption, FileArgument, FormatOption
from sidecar.cli.terminal import printable
from sidecar.config import Config, load
from sidecar.errors import InputError

if TYPE_CHECKING:
    from sidecar.ingest.containers import Origin
    from sidecar.inspection.inspect import Progress
    from sidecar.inspection.report import Report
    from sidecar.verifier import Verifier

_PAGE, _MARKDOWN = (".html", ".htm"), (".md", ".markdown")
_WIDE = 120


def inspect(
    file: FileArgument,
    config: ConfigOption = None,
    format: FormatOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    report: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Also write a report: OUT.html with plots, or OUT.md.")
    ] = None,
    by: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FIELD", help="What makes a stream, or `none` for one stream. By default, drift.by."
        ),
    ] = None,
    semantic: Annotated[
        bool | None,
        typer.Option("--semantic/--no-semantic", help="Compare meaning, or without a model, word use."),
    ] = None,
    sample: Annotated[
        int, typer.Option(min=50, max=50_000, help="The most turns whose meaning is compared.")
    ] = 3000,
    judge: Annotated[
        bool, typer.Option("--judge", help="Send up to 25 turns of each window to a judge.")
    ] = False,
    judge_model: Annotated[
        str | None, typer.Option(metavar="MODEL", help="provider/model, or a judge of the config.")
    ] = None,
    base_url: Annotated[str | None, typer.Option(metavar="URL", help="A server for --judge-model.")] = None,
    api_key_env: Annotated[
        str | None, typer.Option(metavar="NAME", help="The variable with its key.")
    ] = None,
    max_usd: Annotated[
        float | None, typer.Option(min=0, help="For --judge. 1 if the judge has a price.")
    ] = None,
    max_tokens: Annotated[int | None, typer.Option(min=1, help="For --judge. By default, a million.")] = None,
    fail_on_drift: Annotated[
        bool,
        typer.Option(
            "--fail-on-drift", help="Exit 1 if anything changed, or else 2 if a part was unreadable."
        ),
    ] = False,
) -> None:
    """Report on drift in a chat export, an agent's log or a file of events.

    Nothing of the file leaves this machine without --judge.
    """
    from sidecar.inspection.inspect import inspect_file
    from sidecar.inspection.tables import damage

    if report and report.suffix.lower() not in _PAGE + _MARKDOWN:
        raise InputError("--report takes a name that ends in .html or .md. For JSON, use --json.")
    if report and not report.parent.is_dir():
        raise InputError(f"--report: there is no folder {report.parent}.")
    if not judge and any(
        given is not None for given in (judge_model, base_url, api_key_env, max_usd, max_tokens)
    ):
        raise InputError("The judge's options need --judge, which sends some turns to it.")
    settings = load(config, {"drift": {"by": [] if by == ["none"] else by}} if by else None)
    verifier = judge and _judge(settings, judge_model, base_url, api_key_env, max_usd, max_tokens)
    # Otherwise each collection would walk all that the imports made.
    gc.freeze()
    with _origin(file, again=judge) as origin, _progress() as progress:
        found = inspect_file(
            origin,
            settings,
            semantic=settings.drift.semantic if semantic is None else semantic,
            judge=verifier,
            name="standard input" if file == "-" else Path(file).name or file,
            format=format,
            sample=sample,
            progress=progress,
        )
    if as_json:
        typer.echo(found.model_dump_json(indent=2, ensure_ascii=True))
        for fault in damage(found):
            typer.echo(printable(fault), err=True)
    else:
        _show(found, Console())
    if report:
        _write(found, report)
    if judge and not any(any(window.judged.values()) for window in found.windows):
        typer.echo(f"error: {printable(found.notes[-1])}", err=True)
        raise typer.Exit(3)
    if fail_on_drift and (found.alerts or found.unreadable):
        raise typer.Exit(1 if found.alerts else 2)


def _judge(
    config: Config, model: str | None, url: str | None, key: str | None, usd: float | None, tokens: int | None
) -> "Verifier":
    from sidecar.cli.judges import chosen
    from sidecar.inspection.judging import prepare

    judges = chosen([model] if model else None, url, key, config.judges)
    return prepare(config.model_copy(update={"judges": judges | config.judges}), usd, tokens)


@contextlib.contextmanager
def _origin(file: str, again: bool) -> Iterator["Origin"]:
    """The judge's turns are chosen once all are counted, so a pipe has to be kept for a second reading."""
    if not again or (file != "-" and not Path(file).is_fifo()):
        yield file
        return
    with (
        tempfile.TemporaryFile() as kept,
        sys.stdin.buffer if file == "-" else Path(file).open("rb") as piped,
    ):
        shutil.copyfileobj(piped, kept)
        kept.seek(0)
        yield kept


@contextlib.contextmanager
def _progress() -> Iterator["Progress"]:
    from rich import progress

    console = Console(stderr=True)
    with progress.Progress(console=console, transient=True, disable=not console.is_terminal) as bars:
        steps: dict[str, progress.TaskID] = {}

        def show(step: str, done: int, total: int | None) -> None:
            if step not in steps:
                for earlier in steps.values():
                    bars.update(earlier, visible=False)
                steps[step] = bars.add_task(step, total=total)
            bars.update(steps[step], completed=done, total=total)

        yield show


def _show(report: "Report", console: Console) -> None:
    from sidecar.inspection.tables import damage, headline, notes, tables, when

    console.print(Text(headline(report), "bold"))
    for line in damage(report):
        console.print(Text(printable(line), "red"))
    for table in tables(report):
        console.print(Text(f"\nStream: {printable(table.stream)}", "bold"))
        for alert in report.alerts:
            if alert.stream == table.stream:
                console.print(Text(f"! {printable(alert.summary)}", "yellow"))
                examples = f" Examples: {', '.join(alert.examples[:3])}" if alert.examples else ""
                console.print(Text(f"  {when(alert)}{printable(examples)}", "dim"))
        shown = Table(*table.header, box=None, pad_edge=False)
        for row in table.rows:
            wanted = console.width >= _WIDE or row.title.startswith("Judged")
            cells = [Text.assemble(cell.value, (f" {cell.interval}" * wanted, "dim")) for cell in row.cells]
            shown.add_row(Text(printable(row.title)), *cells, style="yellow" if row.changed else None)
        console.print("", shown)
    console.print()
    for note in notes(report):
        console.print(Text(printable(note), "dim"))


def _write(report: "Report", path: Path) -> None:
    from sidecar.inspection.markdown import markdown
    from sidecar.inspection.page import page

    try:
        path.write_text(
            page(report) if path.suffix.lower() in _PAGE else markdown(report), "utf-8", "replace"
        )
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    typer.echo(f"Wrote {printable(str(path))}.", err=True)
