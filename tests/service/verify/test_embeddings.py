import asyncio
import random
from collections import Counter

from sidecar.drift.settings import DriftSettings
from sidecar.events import AgentOutput
from sidecar.events.drift import Signals
from sidecar.service.verify import embeddings


def test_the_sample_of_a_backlog_is_even_mixed_and_fair_to_a_quiet_stream(monkeypatch):
    monkeypatch.setattr(embeddings, "random", random.Random(0))

    async def sampled():
        sampler = embeddings.EmbeddingSampler(DriftSettings(), "signals", None)
        sampler.behind = True
        for stream, output in [("quiet", "q")] * 3 + [("busy", "first")] * 5000 + [("busy", "last")] * 5000:
            if sampler.wants(stream):
                sampler.keep(Signals(stream=stream), AgentOutput(output=output), None)
        await asyncio.sleep(0)
        return [kept.texts["output"] for kept in sampler.take_round()]

    texts = asyncio.run(sampled())
    assert (len(texts), texts[:6].count("q")) == (3 + 512, 3)
    assert all(35 < Counter(part)["first"] < 65 for part in (texts[6:106], texts[-100:]))
