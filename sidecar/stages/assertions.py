"""What an output asserts, for the stages that check it against evidence."""

from typing import NamedTuple

from sidecar.events import AgentOutput, Finding
from sidecar.events.reading import strings
from sidecar.text.refusal import is_refusal
from sidecar.text.sentences import claims


class Assertion(NamedTuple):
    path: str
    start: int
    end: int
    text: str

    def finding(self, kind: str) -> Finding:
        return Finding(kind=kind, path=self.path, start=self.start, end=self.end)


def assertions(event: AgentOutput, within: str = "") -> list[Assertion]:
    """The claims in each string of the output that lies under the pointer `within`. A refusal has none."""
    root = f"/output{within}"
    return [
        Assertion(path, *span)
        for path, text in strings(event.output, "/output")
        if (path == root or path.startswith(f"{root}/")) and not is_refusal(text)
        for span in claims(text)
    ]
