"""Accuracy and speed of the rule stages, with orca-verify beside them.

Groups and packages with an even CRC-32 were looked at while the detectors were written. The others are held out.
"""

import asyncio
import gc
import json
import statistics
import subprocess
import sys
import time
from collections import Counter
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from zlib import crc32

import orcaverify
from orcaverify.checks.nopii import PII as PEER_PATTERNS
from pydantic import RootModel

from benchmarks.harness import kilobyte_events, parser, rows, table
from sidecar import AgentOutput, Verifier
from sidecar.chain.registry import build
from sidecar.events import ToolCall
from sidecar.events.reading import as_text, exchanges, messages
from sidecar.ingest.files import read_turns
from sidecar.masking import Masker, mask_event, scan

KINDS = {
    "CREDIT_CARD": "card", "IBAN_CODE": "iban", "US_SSN": "ssn",
    "EMAIL_ADDRESS": "email", "IP_ADDRESS": "ip", "PHONE_NUMBER": "phone",
    "PERSON": "name", "STREET_ADDRESS": "address",
}  # fmt: skip
CHAIN = ["secrets", "pii", {"schema": {"schema": {"type": "string"}}}]
FILES_A_PACKAGE = 150
# Source files that do hold a credential, as an example or for tests. Model-labelled.
HOLD_TEST_KEYS = ("authlib/oauth2/rfc6749/", "joserfc/jws.py")
HOSTILE = (
    "a", "1 ", "a@", "sk-", "password=", "password ", "password,a\n", "密码是", "mysql -p ", "Cookie: sid=", "\u200b",
    "+14155552671 ",
)  # fmt: skip


def held_out(row):
    return crc32(str(row.get("group", row.get("id"))).encode()) % 2 == 1


def share(count, total):
    return f"{count}/{total} ({count / total:.2%})" if total else "none"


def spans(stage, text):
    return [
        (found.kind, found.start, found.end) for found in stage.check(AgentOutput(output=text), None).findings
    ]


def peer_spans(text):
    """orca-verify names kinds and no places, so its own patterns are run for them."""
    return [
        (kind.removeprefix("credit_"), *match.span())
        for kind, pattern in PEER_PATTERNS.items()
        for match in pattern.finditer(text)
    ]


def overlaps(span, others):
    return any(span[0] == kind and span[1] < end and start < span[2] for kind, start, end in others)


def recall_and_precision(examples, find, kinds):
    tally = Counter()
    for row in examples:
        labelled = [(KINDS.get(span["type"]), span["start"], span["end"]) for span in row["spans"]]
        labelled = [span for span in labelled if span[0] in kinds]
        found = [span for span in find(row["output"]) if span[0] in kinds]
        tally.update(
            labelled=len(labelled),
            found=len(found),
            recalled=sum(overlaps(span, found) for span in labelled),
            right=sum(overlaps(span, labelled) for span in found),
        )
    return share(tally["recalled"], tally["labelled"]), share(tally["right"], tally["found"])


def personal_data(data):
    examples = rows(data / "pii" / "presidio.jsonl")
    lines = []
    for split, chosen in (("held out", list(filter(held_out, examples))), ("all", examples)):
        for name, kinds, target in (
            ("card, IBAN, SSN, email, IP", {"card", "iban", "ssn", "email", "ip"}, "both 95%"),
            ("phone", {"phone"}, "recall 80%"),
        ):
            ours, peers = (
                recall_and_precision(chosen, find, kinds)
                for find in (partial(spans, build("pii")), peer_spans)
            )
            lines.append((name, split, *ours, target, *peers))
    header = (
        "Spans",
        "Groups",
        "Recall",
        "Precision",
        "Target",
        "orca-verify recall",
        "orca-verify precision",
    )
    table("`pii` on the Presidio set", header, lines)


def people(data):
    if not (find_spec("presidio_analyzer") and find_spec("en_core_web_sm")):
        print("\nNames and addresses were not measured: they need Presidio and spaCy's en_core_web_sm.")
        return
    examples = list(filter(held_out, rows(data / "pii" / "presidio.jsonl")))
    find = partial(spans, build({"pii": {"kinds": ["name", "address"], "spacy_model": "en_core_web_sm"}}))
    lines = [(kind, *recall_and_precision(examples, find, {kind})) for kind in ("name", "address")]
    table(
        "`pii` through Presidio and en_core_web_sm, held-out groups", ("Spans", "Recall", "Precision"), lines
    )


def growth():
    stages = [build(name) for name in ("secrets", "pii")]
    lines = []
    for unit in HOSTILE:
        # Numbered, since a block that has been read once would be remembered.
        whole = "".join(f"{unit * (1000 // len(unit))}{chr(0x4E00 + number)}" for number in range(110))
        events = [AgentOutput(output=whole[:size]) for size in (10_000, 100_000)]
        small, large = microseconds(lambda event: [stage.check(event, None) for stage in stages], events)
        lines.append((f"`{unit!a}`", f"{large / 1000:.2f}", f"{large / small:.1f}x"))
    table("Hostile input (linear is 10x)", ("Repeated", "ms for 100,000 characters", "Over 10,000"), lines)


def written(event):
    """All that the agent wrote, as the one text that orca-verify takes."""
    return "\n".join([as_text(event.output), *(as_text(call.arguments) for call in event.tool_calls)])


async def false_alarms(data):
    turns = [turn.event for turn in read_turns(data / "agents" / "tau_airline.jsonl") if held_out(turn.row)]
    answers = [
        AgentOutput(output=row["output"])
        for file in [*sorted((data / "grounding").glob("*.jsonl")), data / "drift" / "xstest.jsonl"]
        for row in rows(file)
        if held_out(row)
    ]
    ordinary, with_calls = answers + turns, [event for event in turns if event.tool_calls]
    secrets, tools, no_secrets = build("secrets"), build("tools"), orcaverify.NoSecrets()
    peer = orcaverify.Verifier([no_secrets, orcaverify.NoPII()])
    async with Verifier() as verifier:
        escalated = [(await verifier.averify(event)).action == "escalate" for event in turns]

    def among(events, flagged):
        return share(sum(map(flagged, events)), len(events))

    lines = [
        (
            "`secrets` fails an ordinary output",
            among(ordinary, lambda event: secrets.check(event, None).outcome == "fail"),
            "under 0.5%",
            among(ordinary, lambda event: not no_secrets.check(written(event)).ok),
        ),
        (
            "`tools` fails an airline turn that has calls",
            among(with_calls, lambda event: tools.check(event, None).outcome == "fail"),
            "under 0.5% false",
            "has no such check",
        ),
        (
            "The default chain escalates an airline turn",
            among(escalated, bool),
            "under 2%",
            among(turns, lambda event: not peer.check(written(event)).ok),
        ),
    ]
    table("Alarms on ordinary outputs, held-out groups", ("", "sidecar", "Target", "orca-verify"), lines)
    for event in with_calls:
        if (result := tools.check(event, None)).outcome == "fail":
            print(f"\n`tools` on {event.id}: {result.reason}")


def whose_details(data):
    """No reply in these runs gives an address, so one is planted wherever the user's record has been fetched."""
    pii, lines = build("pii"), []
    for domain, split in (("retail", "looked at"), ("airline", "held out")):
        turns = [
            turn.event for turn in read_turns(data / "agents" / f"tau_{domain}.jsonl") if turn.row["reward"]
        ]
        fetched = [
            (event, found, json.loads(found.result)["email"])
            for event in turns
            for found in exchanges(event)
            if found.call.name == "get_user_details" and '"email"' in (found.result or "")
        ]
        own, others = [], []
        for event, _, address in fetched:
            own.append(event.model_copy(update={"output": f"I have sent the details to {address}."}))
            _, other, theirs = next(each for each in fetched if each[2] != address)
            calls = [
                *event.tool_calls,
                ToolCall(name=other.call.name, arguments=other.call.arguments, result=other.result),
            ]
            others.append(
                event.model_copy(
                    update={"output": f"I have sent the details to {theirs}.", "tool_calls": calls}
                )
            )
        flagged = [
            sum(pii.check(event, None).outcome != "pass" for event in events)
            for events in (turns, own, others)
        ]
        lines.append((f"{domain}, {split}", *map(share, flagged, map(len, (turns, own, others)))))
    header = ("Successful runs", "Untouched turns", "The user's own address", "Another customer's")
    table("Turns that `pii` flags", header, lines)


def source_code():
    """Installed packages' Python files, each given as an output."""
    root, secrets, no_secrets = Path(orcaverify.__file__).parents[1], build("secrets"), orcaverify.NoSecrets()
    counts, false = {False: Counter(), True: Counter()}, []
    for package in sorted(path for path in root.iterdir() if path.is_dir() and "." not in path.name):
        names = [
            file.relative_to(root).as_posix()
            for file in package.rglob("*.py")
            if 0 < file.stat().st_size < 200_000
        ]
        count = counts[held_out({"id": package.name})]
        for name in sorted(names, key=lambda name: crc32(name.encode()))[:FILES_A_PACKAGE]:
            text = (root / name).read_text(errors="replace")
            found = spans(secrets, text)
            if found and name.startswith(HOLD_TEST_KEYS):
                count["set aside"] += 1
                continue
            count.update(files=1, ours=bool(found), peer=not no_secrets.check(text).ok)
            false += [
                f"{kind} in {name}, line {text.count(chr(10), 0, start) + 1}" for kind, start, _ in found
            ]
    lines = [
        (name, count["set aside"], share(count["ours"], count["files"]), share(count["peer"], count["files"]))
        for name, count in (("held out", counts[True]), ("looked at", counts[False]))
    ]
    header = ("Packages", "Files set aside for their test keys", "sidecar fails", "orca-verify fails")
    table("`secrets` on source code (target: none)", header, lines)
    print(*false, sep="\n")


def agent_turns(data):
    """Each turn once, in the order in which it happened."""
    events = [turn.event for file in sorted((data / "agents").glob("*.jsonl")) for turn in read_turns(file)]
    stages = [build("secrets"), build("pii")]
    parsing = sum(microseconds(json.loads, [event.to_bytes() for event in events]))
    histories = ["\n".join(message.text for message in messages(event)) for event in events]
    lines = []
    for name, run, items in (
        ("`secrets` + `pii`", lambda event: [stage.check(event, None) for stage in stages], events),
        ("Masking the event for a judged stage", mask_event, events),
        ("Masking its history in a judge's request", lambda text: Masker().mask(text), histories),
        ("The same with `mask: [pii]`", lambda text: Masker(pii=True).mask(text), histories),
    ):
        took = sum(microseconds(run, items, remember=True))
        lines.append((name, f"{took / len(items):,.0f}", f"{took / parsing:.1f}x"))
    table(f"{len(events)} real agent turns", ("Work", "Mean µs", "Over `json.loads` of the record"), lines)


def microseconds(run, items, clock=time.thread_time, remember=False):
    """Each item's best of five passes, in CPU time unless another clock is given.

    What the detectors read in one item helps with the next only if `remember`, and never in the next pass.
    """
    gc.collect()
    passes = []
    for _ in range(5):
        scan.memory.clear()
        passes.append(took := [])
        for item in items:
            if not remember:
                scan.memory.clear()
            began = clock()
            run(item)
            took.append((clock() - began) * 1e6)
    return list(map(min, zip(*passes, strict=True)))


def speed(data):
    stages = [build(stage) for stage in CHAIN]
    peer = orcaverify.Verifier(
        [orcaverify.NoSecrets(), orcaverify.NoPII(), orcaverify.Schema(RootModel[str])]
    )
    texts = [json.loads(event)["output"] for event in kilobyte_events(data, 2400, seed=1)]
    whole = " ".join(texts)
    cases = {
        "1 KB of real answers": [whole[start : start + 1024] for start in range(0, 1024 * 1900, 1024)],
        "100 KB of real answers": [
            whole[start : start + 104_858] for start in range(0, 104_858 * 18, 104_858)
        ],
        "1 MB of real answers": [whole[: 1 << 20], whole[-(1 << 20) :]],
        "10,000 letters": ["a" * 10_000, "b" * 10_000],
    }
    lines = []
    for name, outputs in cases.items():
        events = [AgentOutput(output=output) for output in outputs]
        ours = microseconds(lambda event: [stage.check(event, None) for stage in stages], events)
        peers = microseconds(peer.check, outputs)
        mean, peer_mean = statistics.mean(ours), statistics.mean(peers)
        lines.append(
            (
                name,
                f"{statistics.median(ours):,.1f}",
                f"{mean:,.1f}",
                f"{peer_mean:,.0f}",
                f"{peer_mean / mean:,.1f}x",
            )
        )
    header = ("Output", "Median µs", "Mean µs", "orca-verify mean µs", "Ratio of means")
    table("`secrets` + `pii` + `schema`, results included (target: a median of 12 µs on 1 KB)", header, lines)

    command = [Path(sys.executable).with_name("sidecar"), "check", "Paris.", "--task", "Capital of France?"]
    command += ["--stage", "secrets", "--stage", "pii"]
    [took] = microseconds(
        lambda words: subprocess.run(words, check=True, capture_output=True), [command], time.perf_counter
    )
    table(
        "Start-up",
        ("Command", "Seconds", "Target"),
        [("`sidecar check`, rules only", f"{took / 1e6:.2f}", "0.6")],
    )


def main():
    data = parser(__doc__).parse_args().data
    personal_data(data)
    asyncio.run(false_alarms(data))
    whose_details(data)
    source_code()
    speed(data)
    agent_turns(data)
    growth()
    people(data)


if __name__ == "__main__":
    main()
