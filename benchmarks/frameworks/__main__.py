"""python -m benchmarks.frameworks FOLDER [RUN...]

Installs the frameworks into FOLDER with uv and npm, runs the same two turns with each, and prints what their
spans give. The model is scripted: its first answer is true, and its second invents a price after a failed call.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

from benchmarks.frameworks.runs import PACKAGES, RUNS, exports, install
from sidecar import Verifier
from sidecar.events import AgentOutput
from sidecar.events.turns import turn_kind
from sidecar.ingest.otlp.assembly import Traces
from sidecar.ingest.otlp.hints import Hints
from sidecar.ingest.otlp.wire import read_spans

CHAINS = {"replies": {"match": {"turn": "final"}, "stages": ["tools", {"figures": {"strict": True}}]}}
_VERSIONS = (
    "import sys, importlib.metadata as m; print(*(f'{n} {m.version(n)}' for n in sys.argv[1:]), sep=', ')"
)


def describe(bodies: list[bytes], verifier: Verifier) -> str:
    traces, hints = Traces(10**8), Hints()
    taken = [traces.take(read_spans(body, "otlp_proto")) for body in bodies]
    silent = [source for each in taken for source in hints.saw(each.captured)]
    answers = [answer for each in taken for answer in each.answers if not traces.passes_over(answer)]
    events: list[AgentOutput] = [traces.event(answer)[0] for answer in answers]
    replies = [event for event in events if turn_kind(event) == "final"]
    facts = [
        f"{len(events)} events",
        f"replies: {', '.join(verifier.verify(event).outcome for event in replies)}",
        f"agent: {', '.join(sorted({event.agent for event in events}))}",
        f"conversations: {len({event.conversation for event in events})}",
        f"failed calls: {sum(bool(call.is_error) for event in replies for call in event.tool_calls)}",
        f"tools known: {any(event.tools for event in events)}",
    ]
    return "; ".join([*(facts if events else facts[:1]), *hints.due(silent)])


def versions(group: str, folder: Path) -> str:
    names = [re.sub(r"[\[<>].*|@\d+$", "", package) for package in PACKAGES[group]]
    if group.startswith("js"):
        manifests = (folder / group / "node_modules" / name / "package.json" for name in names)
        return ", ".join("{name} {version}".format(**json.loads(each.read_text())) for each in manifests)
    command = [folder / group / "bin" / "python", "-c", _VERSIONS, *names]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def main(folder: Path, names: list[str]) -> None:
    for group in dict.fromkeys(RUNS[name].group for name in names):
        install(group, folder)
        print(versions(group, folder))
    verifier = Verifier(config={"chains": CHAINS})
    for name in names:
        bodies = [body for _, body in exports(RUNS[name], folder)]
        print(f"{name}: {describe(bodies, verifier)}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), sys.argv[2:] or list(RUNS))
