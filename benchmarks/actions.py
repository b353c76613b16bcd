"""Faults planted in successful agent runs: how many are found, and how many untouched turns are flagged.

The retail runs were looked at while the checks were written. The airline runs are held out.
"""

import asyncio

from benchmarks import planting
from benchmarks.harness import parser, table
from sidecar import Verifier

FLAGS = ("fail", "uncertain")


def share(flags):
    return f"{sum(flags)}/{len(flags)} ({sum(flags) / len(flags):.1%})" if flags else "none"


async def flagged(events, stages=(), show=None):
    """For each event, whether the chain flags it. `show` prints those for which that is True, or False."""
    async with Verifier(*stages) as verifier:
        verdicts = [await verifier.averify(event) for event in events]
    for event, verdict in zip(events, verdicts, strict=True):
        if (verdict.outcome in FLAGS) is show:
            print(f"\n{event.id}: {verdict.reason}\n    {event.output!r}")
    return [verdict.outcome in FLAGS for verdict in verdicts]


async def measure(runs, show):
    turns = planting.untouched(runs)
    missed, alarmed = (False, True) if show else (None, None)
    return {
        "A wrong amount is found by `figures`": share(
            await flagged(planting.with_a_wrong_amount(turns), ["figures"], missed)
        ),
        "Untouched turns flagged by the default chain": share(await flagged(turns, (), alarmed)),
        "Untouched turns flagged by `figures`": share(await flagged(turns, ["figures"], alarmed)),
    }


async def main():
    arguments = parser(__doc__)
    arguments.add_argument("--show", action="store_true", help="print the misses and alarms on retail")
    options = arguments.parse_args()
    retail = await measure(planting.runs(options.data, "retail"), options.show)
    airline = await measure(planting.runs(options.data, "airline"), False)
    lines = [(name, retail[name], airline[name]) for name in retail]
    table("Planted faults and alarms", ("", "Retail (tuned on)", "Airline (held out)"), lines)


if __name__ == "__main__":
    asyncio.run(main())
