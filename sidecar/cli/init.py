"""`sidecar init`: writes a ready config."""

from importlib.resources import files
from pathlib import Path
from shlex import quote
from typing import Annotated, Literal

import typer

from sidecar.cli.common import ConfigOption
from sidecar.cli.terminal import printable
from sidecar.errors import InputError

Ready = Literal["rules", "tool-agent", "rag-assistant", "coding-agent"]


def init(
    kind: Annotated[Ready, typer.Argument(help="The kind of agent. All but `rules` use a judge.")] = "rules",
    config: ConfigOption = None,
) -> None:
    """Write a ready config, with comments, by default to sidecar.yaml. It never replaces a file."""
    to = config or Path("sidecar.yaml")
    try:
        with to.open("xb") as file:
            file.write((files("sidecar.config") / "ready" / f"{kind}.yaml").read_bytes())
    except FileExistsError:
        raise InputError(f"{to} is already there. Remove it, or name another file with --config.") from None
    except OSError as error:
        raise InputError(f"Cannot write {to}: {error.strerror}.") from None
    name = printable(quote(str(to)))
    typer.echo(f"Wrote {name}. Check it with `sidecar doctor --config {name}`.")
