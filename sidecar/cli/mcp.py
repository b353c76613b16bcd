"""`sidecar mcp`."""

import os
import shlex
from importlib.util import find_spec

from sidecar import installing
from sidecar.cli.common import ConfigOption, run_async
from sidecar.cli.judges import BaseUrlOption, JudgeOption, KeyEnvOption, Overrides, SetOption, chosen
from sidecar.config import load
from sidecar.errors import ConfigError
from sidecar.telemetry import tracing
from sidecar.verifier import Verifier


def mcp(
    judge: JudgeOption = None,
    base_url: BaseUrlOption = None,
    api_key_env: KeyEnvOption = None,
    set_: SetOption = None,
    config: ConfigOption = None,
) -> None:
    """Serve the Model Context Protocol on standard input and output.

    The options can come from SIDECAR_JUDGE (separated by commas), SIDECAR_BASE_URL, SIDECAR_API_KEY_ENV and
    SIDECAR_SET (separated by spaces).
    """
    if not (find_spec("mcp") and find_spec("mcp.server.mcpserver")):
        raise ConfigError(f"This needs version 2 of the MCP SDK: {installing.command('mcp')}")
    from sidecar.integrations.mcp import build

    settings = load(config)
    try:
        overrides = Overrides(set_ or shlex.split(os.environ.get("SIDECAR_SET", "")))
    except ValueError as error:
        raise ConfigError(f"SIDECAR_SET: {error}.") from None
    judges = chosen(
        judge or os.environ.get("SIDECAR_JUDGE", "").replace(",", " ").split(),
        base_url or os.environ.get("SIDECAR_BASE_URL") or None,
        api_key_env or os.environ.get("SIDECAR_API_KEY_ENV") or None,
        settings.judges,
    )
    judges, budget = overrides.judges(judges), overrides.budget()
    overrides.finish()
    verifier = Verifier(config=settings, judges=judges, budget=budget if budget.model_fields_set else None)

    async def serve() -> None:
        async with verifier:
            await build(verifier, list(judges)).run_stdio_async()

    with tracing.exporting():
        run_async(serve())
