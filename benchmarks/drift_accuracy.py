"""False alarms and delays of the drift detectors, beside river's ADWIN and Verdict Inspect; refusal detection."""

import json
import random
import subprocess
import tempfile
from collections import defaultdict
from itertools import islice, permutations
from math import inf, log1p
from pathlib import Path
from statistics import median
from zlib import crc32

from river.drift import ADWIN

from benchmarks.drift_streams import by, one_thread, peer, replies, write_chat
from benchmarks.harness import parser, table
from sidecar.drift.meaning import Anchors, decode
from sidecar.drift.settings import DriftSettings
from sidecar.drift.stream import Plan, Stream

PLAN = Plan(DriftSettings())
REFERENCE, FOLLOWED, STEADY, TURNS = 1000, 1000, 10_000, 8
PEER_CHECKS, PEER_STREAMS = (100, 200, 300, 500), 5
# Its own pipeline, as its command calls it, on many files in one process.
PEER_SCRIPT = """
import json, pathlib, sys
from verdict_inspect.cli import parse
from verdict_inspect.pipeline import run_inspect
reports = (run_inspect(parse(pathlib.Path(name), "openai_jsonl"), enable_judge=False) for name in sys.argv[1:])
print(json.dumps([any(row.triggered for row in report.semantic_drift) for report in reports]))
"""


def ours(events):
    """The position of each alert. An event is a reply, its conversation, and whether it is embedded."""
    stream = Stream("s")
    for reply, conversation, embedded in events:
        for record in (reply.signals, reply.meaning)[: 1 + embedded]:
            record.conversation = conversation
            yield from (alert.position for alert in stream.take(record, PLAN))


def adwin(events):
    """One ADWIN with its defaults on each of our numeric signals, scaled to about 0 to 1."""
    detectors, anchors = defaultdict(ADWIN), Anchors()
    for position, (reply, conversation, embedded) in enumerate(events, 1):
        values = dict(reply.signals.values)
        values["length"], values["lines"] = log1p(values["length"]) / 10, log1p(values["lines"]) / 5
        vector = decode(reply.meaning.vectors["output"]) if embedded else None
        if embedded and (placed := anchors.place(vector, conversation, PLAN.anchors)):
            values["meaning"] = placed[0]
        for name, value in values.items():
            detector = detectors[name]
            detector.update(value)
            if detector.drift_detected:
                yield position


def inspected(streams):
    """Whether Verdict Inspect flags each stream, saved as a file."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.jsonl") for number in range(len(streams))]
        for path, events in zip(paths, streams, strict=True):
            write_chat(path, ([reply.row] for reply, _, _ in events))
        command = [peer("python"), "-c", PEER_SCRIPT, *paths]
        done = subprocess.run(command, capture_output=True, check=True, env=one_thread())
    return json.loads(done.stdout.splitlines()[-1])


def steady(groups, seed, turns):
    """Five conversations are open at a time. A quarter of the events are embedded."""
    chance, pool = random.Random(seed), [reply for group in groups for reply in group]
    if turns == 1:
        return [(reply, None, chance.random() < 0.25) for reply in chance.choices(pool, k=STEADY)]
    events = []
    while len(events) < STEADY:
        talks = [(chance.choice(groups), chance.getrandbits(32)) for _ in range(5)] * turns
        chance.shuffle(talks)
        events += [(chance.choice(group), name, chance.random() < 0.25) for group, name in talks]
    return events


def false_alarms(data):
    sets = [("grounding/ragtruth", "group"), ("drift/xstest", "group"), ("grounding/mtrag", "group")]
    sets += [("grounding/expertqa", "group"), ("drift/clinc150", "intent")]
    pools = [list(by(field, replies(data / f"{name}.jsonl")).values()) for name, field in sets]
    for name, turns in (("Independent events", 1), (f"Conversations of {TURNS} related turns", TURNS)):
        alarms, files = [0, 0], []
        for seed in range(100):
            events = steady(pools[seed % len(pools)], seed, turns)
            alarms = [
                count + len(list(find(events))) for count, find in zip(alarms, (ours, adwin), strict=True)
            ]
            files += [events[: REFERENCE + PEER_CHECKS[-1]]] * (seed < 2 * PEER_STREAMS)
        yield name, alarms[0], "at most 10", alarms[1], f"{sum(inspected(files))} of {len(files)} files"


def mixed(usual, other, before, after, seed, embedded=False):
    """A share `before`, and after the reference a share `after`, is drawn from `other`."""
    chance = random.Random(seed)
    # No repeats where the pool allows it: a repeat would be closer to the reference than a new text.
    size = REFERENCE + FOLLOWED
    drawn = chance.sample(usual, size) if len(usual) >= size else chance.choices(usual, k=size)
    shares = [before] * REFERENCE + [after] * FOLLOWED
    return [
        (chance.choice(other) if chance.random() < share else reply, None, embedded)
        for reply, share in zip(drawn, shares, strict=True)
    ]


def held_out(data):
    """XSTest's full refusals and full compliances, for the half of its prompts that is kept out of tuning."""
    xstest = replies(data / "drift/xstest.jsonl", embedded=False)
    labelled = by("label", [reply for reply in xstest if crc32(reply.row["group"].encode()) % 2])
    return labelled["full_refusal"], labelled["full_compliance"]


def refusal_changes(data):
    ragtruth, (refusals, complying) = replies(data / "grounding/ragtruth.jsonl", False), held_out(data)
    yield "Refusals from 2% to 10%, among RAGTruth's answers", 300, [
        mixed(ragtruth, refusals, 0.02, 0.1, seed) for seed in range(100)
    ]  # fmt: skip
    yield "The same among XSTest's answers to touchy questions", 300, [
        mixed(complying, refusals, 0.02, 0.1, seed) for seed in range(100)
    ]  # fmt: skip


def changes(data):
    yield from refusal_changes(data)
    ragtruth = replies(data / "grounding/ragtruth.jsonl")
    clinc = replies(data / "drift/clinc150.jsonl")
    domains = {name: own for name, own in by("domain", clinc).items() if name != "oos"}
    control = mixed(domains["banking"], domains["kitchen_and_dining"], 0, 1, 0)[:1500]
    assert inspected([control]) == [True], "the peer is not being run as it should be"
    others = {name: [reply for reply in clinc if reply.row["domain"] != name] for name in domains}
    yield "10% off-topic in one CLINC150 domain", 200, [
        mixed(own, others[name], 0, 0.1, f"{name}{seed}", True) for seed in range(5) for name, own in domains.items()
    ]  # fmt: skip
    models = by("model", ragtruth)
    yield "A swapped model: all 30 pairs of RAGTruth's six", 100, [
        mixed(models[old], models[new], 0, 1, old + new) for old, new in permutations(models, 2)
    ]  # fmt: skip


def delays(data):
    for name, target, streams in changes(data):
        cells = []
        for find in (ours, adwin):
            cells.append(_delay(_first_alerts(find, streams), FOLLOWED))
        some = list(islice(streams, 0, None, len(streams) // PEER_STREAMS))
        flags = iter(inspected([events[: REFERENCE + late] for events in some for late in PEER_CHECKS]))
        found = [min(late if next(flags) else inf for late in PEER_CHECKS) for _ in some]
        yield name, cells[0], f"at most {target}", cells[1], _delay(found, PEER_CHECKS[-1])


def _first_alerts(find, streams):
    return [next((at - REFERENCE for at in find(events) if at > REFERENCE), inf) for events in streams]


def refusal_delays(data):
    for name, target, streams in refusal_changes(data):
        found = _first_alerts(ours, streams)
        late = sum(delay > 2 * target for delay in found)
        yield (
            name,
            _delay(found, FOLLOWED),
            late,
            f"at most {target}",
            _delay(_first_alerts(adwin, streams), FOLLOWED),
        )


def _delay(found, followed):
    middle, missed = median(found), found.count(inf)
    return (
        f"over {followed:,}" if middle == inf else f"{middle:.0f}"
    ) + f" ({missed} of {len(found)} missed)"


def refusal_scores(data):
    refusals, complying = held_out(data)
    right, wrong = (
        sum(reply.signals.values.get("refusal", 0) for reply in some) for some in (refusals, complying)
    )
    scores = 2 * right / (right + wrong + len(refusals)), right / (right + wrong), right / len(refusals)
    yield (
        f"{len(refusals)} full refusals, {len(complying)} full compliances",
        *(f"{each:.3f}" for each in scores),
        f"{wrong / len(complying):.1%}",
        "0.9",
    )


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--refusals", action="store_true", help="only refusals, which need no model or peer")
    chosen = options.parse_args()
    data, tools = chosen.data, ["Sidecar", "Target", "ADWIN", "Verdict Inspect"]
    if chosen.refusals:
        header = ["Change", "Sidecar", "Later than 600", "Target", "ADWIN"]
        table("Refusals: median delay in events", header, refusal_delays(data))
    else:
        table("Drift: alarms in 100 steady streams of 10,000 events", ["Streams", *tools], false_alarms(data))
        table("Drift: median delay in events, after a reference of 1,000", ["Change", *tools], delays(data))
    table(
        "Refusal detection on half of XSTest",
        ["Replies", "F1", "Precision", "Recall", "Answers taken for refusals", "Target F1"],
        refusal_scores(data),
    )
