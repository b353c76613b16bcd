"""How `similarity` treats real answers, and the same answers given to other requests."""

import asyncio
import random

from benchmarks import harness
from benchmarks.remembered import held_out, remembering_verifier
from sidecar.ingest.files import read_turns
from sidecar.stages.local.similarity import Similarity
from sidecar.text.sentences import claims

PER_SET = 300


def sets(data):
    """Lists of (group, event fields)."""

    def listed(path, task=None):
        return [(row["group"], row) for row in harness.rows(data / path) if task in (None, row.get("task"))]

    questions = listed("grounding/ragtruth.jsonl", "qa")
    turns = read_turns(data / "agents" / "tau_airline.jsonl")
    short = [
        (group, {"input": row["input"], "output": found[0].text})
        for group, row in [*listed("drift/xstest.jsonl"), *listed("grounding/mtrag.jsonl"), *questions]
        if (found := claims(row["output"])) and len(found[0].text.split()) <= 12
    ]
    return {
        "RAGTruth, questions": questions,
        "RAGTruth, summaries": listed("grounding/ragtruth.jsonl", "summary"),
        "MTRAG": listed("grounding/mtrag.jsonl"),
        "ExpertQA, one sentence": listed("grounding/expertqa.jsonl"),
        "XSTest, no sources": listed("drift/xstest.jsonl"),
        "Airline agent": [(turn.row["group"], dict(turn.event)) for turn in turns if turn.event.output],
        "First sentences of up to 12 words, no sources": short,
    }


async def failed(stage, events):
    verifier = remembering_verifier(stage)
    verdicts = await asyncio.gather(*map(verifier.averify, events))
    return f"{sum(verdict.outcome == 'fail' for verdict in verdicts) / len(events):.1%}"


async def main():
    parser = harness.parser(__doc__)
    parser.add_argument("--fit", action="store_true", help="try thresholds on the other half of the groups")
    arguments, chance = parser.parse_args(), random.Random(0)
    halves = {
        name: [event for group, event in events if held_out(group) != arguments.fit]
        for name, events in sets(arguments.data).items()
    }
    stages = (
        [Similarity(threshold=value) for value in (0.1, 0.15, 0.2, 0.25, 0.3)]
        if arguments.fit
        else [Similarity()]
    )
    stages.append(Similarity(threshold=0.4, background=False))
    lines = []
    for name, events in halves.items():
        real = chance.sample(events, min(PER_SET, len(events)))
        # Answers from the other sets, since two of one set are often on the same topic.
        others = [
            event["output"]
            for other in ("RAGTruth, questions", "MTRAG", "ExpertQA, one sentence")
            if other != name
            for event in halves[other]
        ]
        swapped = [{**event, "output": chance.choice(others)} for event in real]
        cells = [f"{await failed(stage, real)} / {await failed(stage, swapped)}" for stage in stages]
        lines.append([name, len(real), *cells])
    header = [f"At {stage.threshold}{'' if stage.background else ', request only'}" for stage in stages]
    harness.table(
        "`similarity`: real answers failed / off-topic answers failed", ["Set", "n", *header], lines
    )


if __name__ == "__main__":
    asyncio.run(main())
