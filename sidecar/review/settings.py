"""The `review` and `console` sections."""

from sidecar.options import Options


class ReviewSettings(Options):
    pass


class ConsoleSettings(Options):
    pass
