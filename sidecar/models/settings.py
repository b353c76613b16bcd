"""The `models` section."""

from sidecar.options import Options


class ModelSettings(Options):
    pass
