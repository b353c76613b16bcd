"""The options, exit codes and event loop that commands share."""

from collections.abc import Coroutine, Iterable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from sidecar.ingest.settings import FileFormat

T = TypeVar("T")

ConfigOption = Annotated[
    Path | None, typer.Option("--config", envvar="SIDECAR_CONFIG", metavar="FILE", help="The config file.")
]
FileArgument = Annotated[
    str, typer.Argument(metavar="FILE", help="A file, a folder, or - for standard input.")
]
FormatOption = Annotated[FileFormat | None, typer.Option("--format", help="By default, told from its shape.")]


def exit_code(outcomes: Iterable[str]) -> int:
    """1 if anything failed, else 3 if anything was left undecided, else 0."""
    seen = set(outcomes)
    if "fail" in seen:
        return 1
    return 0 if "pass" in seen and seen <= {"pass", "skipped"} else 3


def run_async(work: Coroutine[Any, Any, T]) -> T:
    import sys

    if sys.platform == "win32":
        import asyncio

        return asyncio.run(work)
    import uvloop

    return uvloop.run(work)
