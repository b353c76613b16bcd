"""How well `stuck` and `resolution` tell the failed runs of real agents from the successful ones.

`resolution` needs a judge, and gets 20 runs of each kind, drawn by a fixed seed. Its prompt was written without
reading any run. `stuck` gets every run; only the retail ones were read while it was written. Those runs are seldom
stuck, so it also gets the model-written conversations of stuck.yaml.
"""

import asyncio
import random
from collections import Counter
from pathlib import Path

import yaml

from benchmarks import harness, planting
from sidecar import Verifier
from sidecar.evaluation.labels import auroc

DOMAINS, EACH, SEED = ("retail", "airline"), 10, 14
OUTCOMES = ("fail", "uncertain", "pass", "unverified")


def drawn(runs):
    """In an order that says nothing of the rewards."""
    chance = random.Random(SEED)
    chosen = [
        (domain, run)
        for domain in DOMAINS
        for succeeded in (True, False)
        for run in chance.sample([run for run in runs[domain] if run.succeeded == succeeded], EACH)
    ]
    chance.shuffle(chosen)
    return chosen


async def checked(verifier, runs):
    return [await verifier.averify_conversation(run.turns) for _, run in runs]


def report(title, runs, verdicts, reasons):
    counts, scores = {}, {True: Counter(), False: Counter()}
    for (domain, run), verdict in zip(runs, verdicts, strict=True):
        kind = "successful" if run.succeeded else "failed"
        counts.setdefault((domain, kind), Counter())[verdict.outcome] += 1
        if (score := verdict.stages[0].score) is not None:
            scores[run.succeeded][score] += 1
        if reasons and verdict.outcome != "pass":
            print(f"{run.id} ({kind}): {verdict.outcome}: {verdict.reason}")
    lines = [
        [*key, its.total(), *(its[outcome] for outcome in OUTCOMES)] for key, its in sorted(counts.items())
    ]
    harness.table(title, ["Domain", "Runs", "Of", *OUTCOMES], lines)
    if (area := auroc(scores[True], scores[False])) is not None:
        print(f"\nAUROC of its score: {area:.2f}")


def written_conversations():
    verifier, lines = Verifier("stuck"), []
    for kind, conversations in yaml.safe_load(Path(__file__).with_name("stuck.yaml").read_text()).items():
        verdicts = [
            verifier.verify_conversation(
                [{"input": user, "output": reply, "tool_calls": calls} for user, reply, *calls in turns]
            )
            for turns in conversations
        ]
        lines.append([kind, len(verdicts), sum(each.outcome != "pass" for each in verdicts)])
    harness.table("stuck, on written conversations", ["Kind", "Of", "Flagged"], lines)


def main():
    parser = harness.parser(__doc__)
    parser.add_argument(
        "--url", help="the base URL of an OpenAI-compatible judge; without it, only `stuck` runs"
    )
    parser.add_argument("--model", default="judge", help="the model to ask for there")
    parser.add_argument("--domain", choices=DOMAINS, help="run `stuck` on this domain only")
    parser.add_argument("--reasons", action="store_true", help="also list each run that did not pass")
    arguments = parser.parse_args()
    runs = {domain: planting.runs(arguments.data, domain) for domain in DOMAINS}
    every = [
        (domain, run) for domain in DOMAINS if arguments.domain in (None, domain) for run in runs[domain]
    ]
    report("stuck", every, asyncio.run(checked(Verifier("stuck"), every)), arguments.reasons)
    written_conversations()
    if arguments.url:
        judge = {"model": arguments.model, "api_base": arguments.url, "context_tokens": 128_000}
        verifier, some = Verifier("resolution", judges={"judge": judge}), drawn(runs)
        report("resolution", some, asyncio.run(checked(verifier, some)), arguments.reasons)


if __name__ == "__main__":
    main()
