"""The `scores` section."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from sidecar.audit.settings import Variable
from sidecar.options import BaseUrl, Options


class ScoreSettings(Options):
    """A Phoenix or Langfuse server that holds the agents' traces."""

    format: Literal["phoenix", "langfuse"]
    """Which of the two it is."""
    url: BaseUrl
    """The address of its web interface, such as `http://localhost:6006`."""
    name: str | None = Field(default=None, pattern=r"^[A-Za-z0-9_-]{1,64}$")
    """For its consumer group, logs and metrics. By default its `format`."""
    key_env: Variable | None = None
    """The variable that holds its secret key. By default `LANGFUSE_SECRET_KEY`, or `PHOENIX_API_KEY` if set."""
    public_key_env: Variable = "LANGFUSE_PUBLIC_KEY"
    """For Langfuse: the variable that holds the project's public key."""
    environment: str | None = Field(default=None, pattern=r"^[a-z0-9_-]{1,40}$")
    """For Langfuse: the environment of the agents' traces, if it is not the default one."""

    @property
    def label(self) -> str:
        return self.name or self.format

    @model_validator(mode="after")
    def _has_a_usable_environment(self) -> Self:
        if self.environment and (self.format != "langfuse" or self.environment.startswith("langfuse")):
            raise ValueError("environment is for Langfuse, and may not begin with `langfuse`")
        return self


def _distinct(servers: list[ScoreSettings]) -> list[ScoreSettings]:
    if len({server.label for server in servers}) < len(servers):
        raise ValueError("give servers of one format different names")
    return servers


ScoreServers = Annotated[list[ScoreSettings], AfterValidator(_distinct)]
