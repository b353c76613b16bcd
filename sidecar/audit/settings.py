"""The `audit` section."""

from sidecar.options import Options


class AuditSettings(Options):
    pass
