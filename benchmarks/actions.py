"""Faults planted in successful agent runs: how many are found, and how many untouched turns are flagged.

The retail runs were looked at while the checks were written. The airline runs are held out, and so are the
wordings planted in them. The other agents' runs are model-written.
"""

import asyncio
import json
import time
from pathlib import Path

import yaml

from benchmarks import planting
from benchmarks.harness import parser, rows, table
from sidecar import AgentOutput, Verifier
from sidecar.ingest.conversation import Conversation
from sidecar.ingest.settings import IngestSettings

FLAGS = ("fail", "uncertain")
# A planted fault can make `pii` fail first, and the default chain would then stop before `actions`.
ALONE = ["actions"]
CLAIMS = ("unperformed_action", "failed_action")


def share(flags):
    return f"{sum(flags)}/{len(flags)} ({sum(flags) / len(flags):.1%})" if flags else "none"


async def flagged(events, stages=(), show=None, kinds=None):
    """For each event, whether the chain flags it, with a finding of one of `kinds` if those are given.

    `show` prints the events for which that is True, or those for which it is False.
    """
    flags = []
    async with Verifier(*stages) as verifier:
        for event in events:
            verdict = await verifier.averify(event)
            found = {finding.kind for stage in verdict.stages for finding in stage.findings}
            flags.append(verdict.outcome in FLAGS and (kinds is None or not found.isdisjoint(kinds)))
            if flags[-1] is show:
                print(f"\n{event.id}: {verdict.reason}\n    {str(event.output)[:400]!r}")
    return flags


async def planted(turns, writes, show):
    missed, alarmed = (False, True) if show else (None, None)
    faults = {
        "Found: an action that no call performed": (planting.without_the_call(turns, writes), CLAIMS),
        "Found: a failed call reported as done": (planting.with_the_call_failed(turns, writes, 3), CLAIMS),
        "Found: an invented id": (planting.with_an_invented_id(turns, writes), ["invented_id"]),
    }
    lines = {name: await flagged(events, ALONE, missed, kinds) for name, (events, kinds) in faults.items()}
    lines["Found by `figures`: a wrong amount"] = await flagged(
        planting.with_a_wrong_amount(turns), ["figures"], missed
    )
    lines["Untouched turns flagged"] = await flagged(turns, (), alarmed)
    lines["Untouched turns flagged by `figures`"] = await flagged(turns, ["figures"], alarmed)
    return lines


async def domain(runs, wordings, show):
    missed, alarmed = (False, True) if show else (None, None)
    turns = planting.untouched(runs)
    lines = await planted(turns, planting.DEEDS, show)
    reworded = planting.reworded(turns, wordings)
    for name, events in (
        ("Found, reworded: no call", planting.without_the_call(reworded)),
        ("Found, reworded: a failed call", planting.with_the_call_failed(reworded)),
    ):
        lines[name] = await flagged(events, ALONE, missed, CLAIMS)
    lines["True claims flagged, reworded"] = await flagged(reworded, (), alarmed)
    for name, succeeded in (("Failed runs flagged", False), ("Good runs flagged", True)):
        lines[name] = [any(await flagged(run.turns)) for run in runs if run.succeeded is succeeded]
    return lines


def other_agents(file):
    """The turns of the model-written runs, and the tools in them that change something."""
    turns, writes = [], set()
    for name, agent in yaml.safe_load((Path(__file__).parent / "agents" / file).read_text()).items():
        writes.update(agent["writes"])
        for number, run in enumerate(agent["runs"], 1):
            conversation = Conversation(f"{name}-{number}", IngestSettings())
            conversation.offer(agent["tools"])
            conversation.hear("system", agent["system"])
            for step, turn in enumerate(run):
                conversation.hear("user", turn["user"])
                for index, (tool, arguments, result) in enumerate(turn.get("calls", ())):
                    conversation.call(f"c{step}-{index}", tool, arguments)
                    conversation.result(f"c{step}-{index}", result)
                turns.append(conversation.turn(turn["reply"], {}))
    return turns, writes


async def answers(data, show):
    """Real answers that report no action of their own, as if from an agent that could act."""
    tools = ["search", "send_email", "create_ticket", "update_account", "refund", "cancel_order"]
    events = [
        AgentOutput(
            id=row["id"], input=row["input"], output=row["output"], sources=row["sources"], tools=tools
        )
        for name in ("mtrag", "expertqa", "ragtruth")
        for row in rows(data / "grounding" / f"{name}.jsonl")
    ]
    return share(await flagged(events, ["actions"], show or None))


async def cost(turns):
    """CPU time over that of `json.loads`, with each record seen once.

    The library writes the event as JSON and reads it again, so its time includes reading the record.
    """
    records = [event.model_dump_json(exclude_defaults=True) for event in turns]
    lines = []
    for name, stages in (("The default chain", ()), ("`actions`", ["actions"]), ("`tools`", ["tools"])):
        parsing = checking = 0.0
        async with Verifier(*stages) as verifier:
            for record in records:
                began = time.process_time()
                event = json.loads(record)
                parsed = time.process_time()
                await verifier.averify(event)
                parsing, checking = parsing + parsed - began, checking + time.process_time() - parsed
        lines.append((name, f"{checking / len(records) * 1e6:.0f}", f"{checking / parsing:.1f}x"))
    table("Cost of a turn, from its record to its verdict", ("Chain", "CPU µs", "Over `json.loads`"), lines)


async def main():
    arguments = parser(__doc__)
    arguments.add_argument("--show", action="store_true", help="print the misses and alarms on retail")
    options = arguments.parse_args()
    retail, airline = (planting.runs(options.data, name) for name in ("retail", "airline"))
    columns = {
        "Retail (tuned on)": await domain(retail, planting.WORDINGS[0], options.show),
        "Airline (held out)": await domain(airline, planting.WORDINGS[1], False),
        "Model-written (tuned on)": await planted(*other_agents("tuned_on.yaml"), False),
        "Model-written (held out)": await planted(*other_agents("held_out.yaml"), False),
    }
    names = columns["Airline (held out)"]
    lines = [(name, *(share(column.get(name)) for column in columns.values())) for name in names]
    table("Planted faults, and alarms by the default chain", ("", *columns), lines)
    print(f"\n`actions` flags {await answers(options.data, False)} of real answers to questions.")
    await cost([event for run in retail + airline for event in run.turns])


if __name__ == "__main__":
    asyncio.run(main())
