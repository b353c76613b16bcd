"""The `drift` section."""

from sidecar.options import Options


class DriftSettings(Options):
    pass
