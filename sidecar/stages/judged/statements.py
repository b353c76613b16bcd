"""An output's claims as a judge is shown them."""

from typing import NamedTuple

from sidecar.events import AgentOutput, Finding
from sidecar.events.reading import as_text
from sidecar.stages.assertions import assertions, leaves, values


class Claim(NamedTuple):
    """One thing that an output asserts, and where."""

    text: str
    """From a JSON output, it begins with its key: that gives a value its meaning, and lets masking know it."""
    place: Finding


def statements(event: AgentOutput, within: str) -> list[Claim]:
    """The sentences, numbers and flags under the pointer `within`. An output without that part is taken whole."""
    if within and not any(f"{path}/".startswith(f"/output{within}/") for path, _ in leaves(event.output)):
        within = ""
    said = [
        Claim(_keyed(each.path, each.text), each.finding("claim"))
        for each in assertions(event, within)
        if not (each.path.endswith("/type") and each.text in ("text", "output_text"))
    ]
    return said + [
        Claim(_keyed(path, as_text(value)), Finding(kind="claim", path=path))
        for path, value in values(event, within)
    ]


def _keyed(path: str, text: str) -> str:
    return text if path == "/output" else f"{path.removeprefix('/output/')}: {text}"
