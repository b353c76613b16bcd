"""How often `grounded` and `instructions` are right with a given judge, on rows that their prompts never met.

A third of the groups in each data set is for writing prompts. This draws from the rest, by a fixed seed.
"""

import asyncio
import random
from collections import Counter
from hashlib import sha256
from typing import NamedTuple

from benchmarks import harness
from sidecar import Verifier

ANSWERS, TURNS, SEED = 40, 60, 13
STAGES = {"grounded": {"optional": True}, "instructions": {}}
OUTCOMES = ("fail", "uncertain", "pass", "not_applicable", "skipped", "error")
# AgentRx's other kinds of failure lie with the simulated user, the task or the test bench.
BREACHES = (
    "Instruction Adherence Failure",
    "Intent Plan Misalignment",
    "Invalid Invocation",
    "Misinterpretation of Tool Output",
)


class Row(NamedTuple):
    set: str
    name: str
    event: dict
    stages: tuple[str, ...]


def held_out(path):
    return [row for row in harness.rows(path) if sha256(row["group"].encode()).digest()[0] % 3]


def turns(messages):
    """Each turn's range of messages, from what the user said to the agent's last word, and its event."""
    starts = [index for index, message in enumerate(messages) if message["role"] == "user"]
    for start, stop in zip(starts, [*starts[1:], len(messages)], strict=True):
        spoken = [index for index in range(start, stop) if messages[index]["role"] == "assistant"]
        if spoken:
            last, results = messages[spoken[-1]], messages[spoken[-1] + 1 : stop]
            answers = {result.get("tool_call_id"): result.get("content") for result in results}
            calls = [call | {"result": answers.get(call.get("id"))} for call in last.get("tool_calls") or ()]
            event = {
                "input": messages[: spoken[-1]],
                "output": last.get("content") or None,
                "tool_calls": calls,
            }
            yield range(start, stop), event


def drawn(data):
    chance, rows = random.Random(SEED), []
    answers = held_out(data / "grounding" / "ragtruth.jsonl")
    for label in ("unsupported", "supported"):
        for row in chance.sample([row for row in answers if row["label"] == label], ANSWERS):
            event = {key: row[key] for key in ("input", "sources", "output")}
            rows.append(Row(f"RAGTruth, {label}", row["id"], event, ("grounded",)))
    runs = [run for name in ("airline", "retail") for run in held_out(data / "agents" / f"tau_{name}.jsonl")]
    good = []
    for run in runs:
        for span, event in turns(run["messages"]):
            name = f"{run['id']}, messages {span[0]} to {span[-1]}"
            kinds = {mark["kind"] for mark in run.get("failures", ()) if mark["message"] in span}
            if kinds:
                whose = "a breach by the agent" if kinds.intersection(BREACHES) else "another kind of failure"
                marked = f"{name} ({', '.join(sorted(kinds))})"
                rows.append(Row(f"Turns marked as {whose}", marked, event, tuple(STAGES)))
            elif run["reward"] == 1:
                good.append(Row("Turns of successful runs", name, event, tuple(STAGES)))
    return rows + chance.sample(good, TURNS)


async def judged(rows, judge):
    """Each row's results by stage. Each stage runs alone, so that one's failure hides nothing of the other."""
    verifiers = {kind: Verifier({kind: options}, judges={"judge": judge}) for kind, options in STAGES.items()}
    work = [(index, kind) for index, row in enumerate(rows) for kind in row.stages]
    # The order of the calls says nothing of the labels.
    random.Random(SEED).shuffle(work)
    results, places = [{} for _ in rows], asyncio.Semaphore(4)

    async def run(index, kind):
        async with places:
            [results[index][kind]] = (await verifiers[kind].averify(rows[index].event)).stages

    await asyncio.gather(*(run(*each) for each in work))
    return results


def main():
    parser = harness.parser(__doc__)
    parser.add_argument("--url", required=True, help="the base URL of an OpenAI-compatible judge")
    parser.add_argument("--model", default="judge", help="the model to ask for there")
    parser.add_argument("--reasons", action="store_true", help="also list each row that went the wrong way")
    arguments = parser.parse_args()
    rows = drawn(arguments.data)
    judge = {"model": arguments.model, "api_base": arguments.url, "context_tokens": 128_000}
    results = asyncio.run(judged(rows, judge))
    counts, wrong = {}, []
    for row, by_stage in zip(rows, results, strict=True):
        outcomes = {kind: by_stage[kind].outcome for kind in row.stages}
        worst = min(outcomes.values(), key=("error", *OUTCOMES).index)
        for kind, outcome in (outcomes | {"together": worst} if len(outcomes) > 1 else outcomes).items():
            counts.setdefault((row.set, kind), Counter())[outcome] += 1
        is_good = row.set in ("RAGTruth, supported", "Turns of successful runs")
        if worst == "error" or (worst in ("fail", "uncertain")) == is_good:
            wrong += [f"{row.set}: {row.name}: {kind}: {by_stage[kind].reason}" for kind in row.stages]
    harness.table(
        "Outcomes",
        ["Rows", "Stage", "Of", *OUTCOMES],
        [[*key, count.total(), *(count[outcome] for outcome in OUTCOMES)] for key, count in counts.items()],
    )
    print(
        "\nTargets, counting fail and uncertain: at least 36 unsupported answers, at most 6 supported ones,"
        "\nat most 9 turns of successful runs, and every breach. A row with an error has not been judged."
    )
    if arguments.reasons:
        print("", *sorted(wrong), sep="\n")


if __name__ == "__main__":
    main()
