"""The `sidecar` command. A command's module is imported only when that command runs."""

import logging
import os
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from sidecar import exiting
from sidecar.errors import SidecarError, full_disk

COMMANDS = {
    "demo": "Start a local broker and the sidecar, and show sample traffic.",
    "init": "Write a ready config.",
    "broker": "Run a local Apache Kafka until stopped.",
    "run": "Run the service.",
    "verify": "Verify a file's events, without Kafka.",
    "check": "Check one answer.",
    "rank": "Choose the best of several candidates.",
    "inspect": "Report on drift in a file.",
    "emit": "Publish a file's events.",
    "tail": "Follow verdicts.",
    "review": "Work through the review queue.",
    "report": "Rank the failures of a period by agent and kind.",
    "drift": "Accept a change as normal, or send its examples to review.",
    "audit": "Verify or export the audit trail.",
    "replay": "Verify stored events again.",
    "doctor": "Check a set-up, and say what to fix.",
    "models": "Prepare local models.",
    "mcp": "Serve the Model Context Protocol.",
}

_PLAIN: dict[str, Any] = {
    "add_completion": False,
    "rich_markup_mode": None,
    "pretty_exceptions_enable": False,
}


class _Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"sidecar.cli.{cmd_name}")
        holder = typer.Typer(**_PLAIN)
        if hasattr(module, "app"):
            holder.add_typer(module.app, name=cmd_name)
            return typer.main.get_group(holder).commands[cmd_name]
        holder.command(cmd_name)(getattr(module, cmd_name))
        return typer.main.get_command(holder)


app = typer.Typer(
    cls=_Commands, no_args_is_help=True, context_settings={"help_option_names": ["-h", "--help"]}, **_PLAIN
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(version("verdict-sidecar"))
        raise typer.Exit


@app.callback()
def sidecar(
    config: Annotated[
        str | None, typer.Option(metavar="FILE", help="The config file, for any command.")
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Verifies what AI agents say and do."""
    if config:
        os.environ["SIDECAR_CONFIG"] = config


def main() -> None:
    try:
        _run()
    except SystemExit as ending:
        exiting.leave_threads_behind(ending)
        raise


def _run() -> None:
    # It warns of every retry. What it gives up on reaches the user as an error of ours.
    logging.getLogger("aiokafka").setLevel(logging.CRITICAL)
    try:
        app()
    except Exception as error:
        if message := str(error) if isinstance(error, SidecarError) else full_disk(error):
            from sidecar.cli.terminal import printable

            print(f"error: {printable(message, lines=True)}", file=sys.stderr)
            sys.exit(2)
        import traceback

        # Python's own status for a crash is 1, which here means that a check failed.
        traceback.print_exc()
        sys.exit(3)
