"""The `judges` and `cache` sections."""

from sidecar.options import Options


class JudgeSettings(Options):
    pass


class CacheSettings(Options):
    pass
