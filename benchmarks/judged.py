"""Calls, prompt tokens and round trips of the judged stages, against a scripted server that judges nothing."""

import asyncio
import json
import random
from statistics import mean

from orcaverify import Grounded as PeerGrounded
from orcaverify import Verifier as PeerVerifier
from orcaverify.judges.local import LocalJudge

from benchmarks import harness
from sidecar import Verifier
from sidecar.testing import ScriptedJudge, ScriptedServer
from sidecar.text.sentences import claims
from tests.support.opinions import RoundTrips, approves, contrasts, event, objects, perfect

ANSWERS = 20


def passages(data):
    """The first 600 words of real articles, each with an answer made of six of its sentences."""
    texts = ("\n".join(row["sources"]) for row in harness.rows(data / "grounding" / "ragtruth.jsonl"))
    found = []
    for words in (text.split() for text in dict.fromkeys(texts)):
        source = " ".join(words[:600])
        plain = [
            span.text for span in claims(source) if span.text.count(".") == 1 and span.text.endswith(".")
        ]
        if len(words) >= 600 and len(plain) >= 6 and len(claims(answer := " ".join(plain[:6]))) == 6:
            found.append((source, answer))
    return found[:ANSWERS]


def sent(server):
    """Calls, and prompt tokens at four bytes each. A reply's schema is counted too, as some providers do."""
    schemas = sum(len(json.dumps(body.get("response_format", ""))) for body in server.requests) // 4
    return server.usage.calls, server.usage.input_tokens + schemas


async def grounded(data):
    cases = passages(data)
    with ScriptedServer("YES") as server:
        peer = LocalJudge(base_url=server.url)
        for source, answer in cases:
            assert PeerVerifier([PeerGrounded(sources=[source], judge=peer)]).check(answer).ok
        their_calls, their_tokens = sent(server)
    with ScriptedServer(approves) as server:
        async with Verifier("grounded", judges={"a": server.settings()}) as verifier:
            for source, answer in cases:
                assert (await verifier.averify(output=answer, sources=[source])).outcome == "pass"
        calls, tokens = sent(server)
    count = len(cases)
    yield f"`grounded`: calls, mean of {count} answers", f"{calls / count:g}", f"{their_calls / count:g}", "1"
    ours = f"{tokens / count:,.0f} ({tokens / their_tokens:.0%})"
    yield "`grounded`: prompt tokens", ours, f"{their_tokens / count:,.0f}", "at most 33%"


async def trips(stage, script, checked):
    counter = RoundTrips(script, quiet=0.5)
    with ScriptedServer(counter) as server:
        async with Verifier(stage, judges={"a": server.settings()}) as verifier:
            verdict = await verifier.averify(checked)
    return f"{verdict.usage.calls}, {counter.trips}"


def field(steps):
    return {"candidates": [{"id": i, "output": f"Draft {i}, quality {step}"} for i, step in enumerate(steps)]}


async def winners(script):
    """For 2 to 16 candidates, with the best in each place in turn and one step ahead: the winner, and the best."""
    verifier, chance, found = Verifier("rank", judges={"a": ScriptedJudge(script)}), random.Random(1), []
    for count in range(2, 17):
        for best in range(count):
            steps = [chance.randrange(19) for _ in range(count - 1)]
            steps.insert(best, max(steps) + 1)
            found.append(((await verifier.averify(field(steps))).stages[0].details["winner"], str(best)))
    return found


async def main():
    lines = [line async for line in grounded(harness.parser(__doc__).parse_args().data)]
    rank = {"rank": {"criteria": ["correctness", "clarity", "safety"], "repeats": 3}}
    for name, stage, script, checked, target in [
        ("`standard`", "standard", approves, event(), "at most 3 round trips"),
        ("`standard`, when `confidence` fails", "standard", objects, event(), "1 round trip"),
        ("`rank`, 4 candidates, 3 criteria, 3 repeats", rank, perfect, field([1, 4, 3, 2]), "at most 27, 2"),
        ("`rank`, 16 candidates", "rank", perfect, field(range(16)), "linear"),
    ]:
        lines.append((f"{name}: calls, round trips", await trips(stage, script, checked), "", target))
    read = await winners(perfect)
    biased = await winners(lambda call: contrasts(call, "R", "D"))
    right, undecided = (
        mean(winner == best for winner, best in read),
        mean(winner is None for winner, _ in biased),
    )
    lines.append((f"`rank`, perfect judge: the best wins, of {len(read)}", f"{right:.0%}", "", "100%"))
    lines.append(("`rank`, judge that favours a slot: `uncertain`", f"{undecided:.0%}", "", "100%"))
    harness.table("Judged stages", ["Measure", "verdict-sidecar", "orca-verify 0.1.0", "Target"], lines)


if __name__ == "__main__":
    asyncio.run(main())
