"""The `audit` section."""

import os
from typing import TYPE_CHECKING, Annotated

from pydantic import AfterValidator, Field

from sidecar.audit import secret
from sidecar.errors import ConfigError
from sidecar.options import Options

if TYPE_CHECKING:
    from sidecar.audit.keys import Keys


def _variable(name: str) -> str:
    if not name.isidentifier() or secret.is_strong(name):
        raise ValueError("give the name of an environment variable, not the key itself")
    return name


Variable = Annotated[str, AfterValidator(_variable)]


class AuditSettings(Options):
    """The audit trail's key, and how far back a repeated verdict is recognised."""

    key_env: Variable = "AUDIT_KEY"
    """The variable that holds the trail's secret key, as made by `sidecar audit keygen`."""
    previous_key_env: Variable | None = None
    """For a change of key: the variable that holds the old one. By default, `key_env` with `_PREVIOUS` added."""
    horizon: int = Field(default=250_000, ge=1, le=20_000_000)
    """A verdict that comes again within this many records is recorded once. A restart reads as many."""

    def content_key(self) -> bytes:
        """The key under which verdicts hash their event's content."""
        return secret.derive(self._secret(self.key_env), "content")

    def load_keys(self) -> "Keys":
        from sidecar.audit.keys import Key, Keys

        old = self.previous_key_env or f"{self.key_env}_PREVIOUS"
        previous = Key(self._secret(old)) if self.previous_key_env or os.environ.get(old) else None
        return Keys(Key(self._secret(self.key_env)), previous)

    @staticmethod
    def _secret(variable: str) -> bytes:
        if not (text := os.environ.get(variable)):
            raise ConfigError(f"The audit key {variable} is not set. `sidecar audit keygen` makes one.")
        return secret.read(text, variable)
