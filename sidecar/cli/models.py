"""`sidecar models pull`: prepares local models ahead of time."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sidecar.cli.common import ConfigOption

if TYPE_CHECKING:
    from sidecar.chain.stage import Stage
    from sidecar.config import Config
    from sidecar.models.prepared import Kind

app = typer.Typer(help="Prepare local models.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def pull(
    embedder: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="An embedding model: a hub name or a folder.")
    ] = None,
    cross_encoder: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A model for `entailment`.")
    ] = None,
    entailment: Annotated[
        bool, typer.Option("--entailment", help="The default model of `entailment`.")
    ] = False,
    to: Annotated[
        Path | None, typer.Option(file_okay=False, help="The folder to fill, instead of `models.cache_dir`.")
    ] = None,
    device: Annotated[
        str | None, typer.Option(help="Prepare for `cpu` or `cuda`, whatever this machine has.")
    ] = None,
    config: ConfigOption = None,
) -> None:
    """Download and prepare the models that the config uses, and any named here. Prints each one's folder.

    Afterwards they load with no hub and, on a CPU, with no torch.
    """
    from sidecar.config import load
    from sidecar.models.library import Library
    from sidecar.models.settings import DEFAULT_NLI

    changes = {"cache_dir": to, "device": device, "offline": False}
    settings = load(config, {"models": {key: value for key, value in changes.items() if value is not None}})
    wanted = list(_configured(settings))
    wanted += [(name, "embedder") for name in embedder or ()]
    wanted += [(name, "cross-encoder") for name in cross_encoder or ()]
    if entailment:
        wanted.append((DEFAULT_NLI, "cross-encoder"))
    library = Library(settings.models)
    for name, kind in dict.fromkeys(wanted):
        typer.echo(f"Preparing {name} for {library.device}", err=True)
        typer.echo(library.pull(name, kind, upgrade=True))


def _configured(config: "Config") -> Iterator[tuple[str, "Kind"]]:
    from sidecar.stages.local.entailment import Entailment
    from sidecar.stages.local.similarity import Similarity

    yield config.models.embedder, "embedder"
    for stage in _flattened(stage for chain in config.chains.values() for stage in chain.stages):
        if isinstance(stage, Similarity) and stage.model:
            yield stage.model, "embedder"
        elif isinstance(stage, Entailment):
            yield stage.model, "cross-encoder"
            yield stage.embedder, "embedder"


def _flattened(stages: Iterable["Stage"]) -> Iterator["Stage"]:
    for stage in stages:
        yield stage
        yield from _flattened(stage.nested())
