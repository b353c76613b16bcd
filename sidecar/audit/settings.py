"""The `audit` section."""

import hmac
import os

from sidecar.errors import ConfigError
from sidecar.options import Options


class AuditSettings(Options):
    key_env: str = "AUDIT_KEY"
    """The variable that holds the trail's secret key."""

    def content_key(self) -> bytes:
        """The key under which verdicts hash their event's content."""
        if not (secret := os.environ.get(self.key_env)):
            raise ConfigError(f"audit.key_env names {self.key_env}, which is not set.")
        return hmac.digest(secret.encode(), b"content", "sha256")
