"""Input topics and their formats, and the `ingest` section."""

from sidecar.options import Options


class InputTopic(Options):
    pass


class IngestSettings(Options):
    pass
