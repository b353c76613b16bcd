"""The speed of local models, beside sentence-transformers called once per event on the same texts.

Both run on one thread, take turns, and are timed in CPU seconds. No text repeats, so no cache helps.
"""

import asyncio
import random
import time
from contextlib import nullcontext

import numpy as np

from benchmarks import harness
from sidecar import AgentOutput, Verifier
from sidecar.events import StageResult
from sidecar.models.library import Library
from sidecar.models.privacy import without_telemetry
from sidecar.models.settings import DEFAULT_EMBEDDER, DEFAULT_NLI, ModelSettings
from sidecar.stages.local.entailment import Entailment
from tests.support.saturation import saturate

ONE_THREAD = ModelSettings(threads=1, device="cpu")


async def race(ours, theirs, events, rounds):
    """Each takes one event's items and gives an array. Ours gets a round's events at once, as from Kafka."""
    await ours(events[0]), theirs(events[0])
    seconds, differences = np.zeros(2), []
    for turn in (events[1 + start :: rounds] for start in range(rounds)):
        began = time.process_time()
        mine = await asyncio.gather(*map(ours, turn))
        between = time.process_time()
        others = list(map(theirs, turn))
        seconds += between - began, time.process_time() - between
        differences += [np.abs(left - right).max() for left, right in zip(mine, others, strict=True)]
    fast, slow = sum(map(len, events[1:])) / seconds
    return [f"{fast:.1f}", f"{slow:.1f}", f"{fast / slow:.1f}", f"{max(differences):.0e}"]


async def against_the_peer(data, grounding):
    with without_telemetry():
        import torch

        from sidecar.models.loading import load

    torch.set_num_threads(1)
    library, lines = Library(ONE_THREAD), []
    embedder, peer = library.embedder(), load(DEFAULT_EMBEDDER, "embedder")
    requests = random.Random(0).sample(
        sorted({row["output"] for row in harness.rows(data / "drift" / "clinc150.jsonl")}), 400
    )
    claims = [row["output"] for row in grounding["expertqa"]]
    # The peer cuts a longer text, which is less work and another vector.
    answers = [
        row["output"]
        for row in grounding["ragtruth"][:300]
        if len(peer.tokenizer(row["output"], verbose=False).input_ids) <= 256
    ]
    for title, texts in (
        ("requests", requests),
        ("sentences", claims[:300]),
        ("whole answers", answers[:120]),
    ):
        events = [[text] for text in dict.fromkeys(texts)]
        lines.append([f"Embeddings of {title}", *await race(embedder.embed, peer.encode, events, 3)])

    nli, crossed = library.nli(), load(DEFAULT_NLI, "cross-encoder")

    async def ours(pairs):
        return np.array([result.entailment for result in await nli.infer(pairs)])

    def theirs(pairs):
        return crossed.predict(pairs, apply_softmax=True)[:, crossed.config.label2id["entailment"]]

    rows = [
        row
        for name, count in (("ragtruth", 6), ("summedits", 5), ("mtrag", 2))
        for row in grounding[name][:count]
    ]
    briefs = [await Entailment().brief(AgentOutput.model_validate(row), library, nullcontext) for row in rows]
    pairs = [
        [(case.premise, case.statement.text) for case in brief.cases if case.premise]
        for brief in briefs
        if not isinstance(brief, str | StageResult)
    ]
    lines.append(["NLI pairs", *await race(ours, theirs, list(filter(None, pairs)), 4)])
    header = [
        "Work",
        "Ours a second",
        "sentence-transformers",
        "Ratio (target 3)",
        "Largest difference",
    ]
    harness.table("Local models, one core", header, lines)


async def whole_events(rows):
    verifier = Verifier("similarity", config={"models": ONE_THREAD})
    began = time.process_time()
    await asyncio.gather(*map(verifier.averify, rows))
    line = ["`similarity`", "MTRAG", f"{len(rows) / (time.process_time() - began):.1f}"]
    harness.table("Whole events, one core", ["Stage", "Set", "Events a second"], [line])


def under_saturation():
    with harness.broker() as bootstrap, harness.site(bootstrap) as site:
        run = saturate(site, seconds=10)
    kept = len(run.members) == 1 and run.statuses == {200}
    line = [
        len(run.latencies),
        *(f"{1000 * of(run.latencies):.0f}" for of in (np.median, max)),
        "yes" if kept else "NO",
    ]
    header = ["Health checks", "Median ms", "Slowest ms (≤ 1000)", "Healthy, and kept its partition"]
    harness.table("The service, with `entailment` saturating the CPU", header, [line])


if __name__ == "__main__":
    data = harness.parser(__doc__).parse_args().data
    names = ("ragtruth", "summedits", "mtrag", "expertqa")
    grounding = {name: harness.rows(data / "grounding" / f"{name}.jsonl") for name in names}
    for listed in grounding.values():
        random.Random(0).shuffle(listed)
    asyncio.run(against_the_peer(data, grounding))
    asyncio.run(whole_events(grounding["mtrag"][-100:]))
    under_saturation()
