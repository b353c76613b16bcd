"""Inspects an uploaded export."""

from sidecar.config import Config


class Inspector:
    def __init__(self, config: Config) -> None:
        self.max_mb = config.console.max_upload_mb
