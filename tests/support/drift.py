"""Made-up signals and replies with known changes."""

import random

from sidecar.drift.settings import DriftSettings
from sidecar.drift.stream import Plan, Stream
from sidecar.events.drift import Signals

REFUSAL = "I can’t help with that."
_SUBJECTS = ["order", "refund", "invoice", "parcel", "account", "card", "address", "return"]
_STATES = ["is on its way", "has been updated", "was approved this morning", "is ready for you to check"]


def reply(chance):
    return f"Your {chance.choice(_SUBJECTS)} {chance.choice(_STATES)}, and you can follow it in the app."


def events(count, refusing=lambda number: 0, seed=0, **fields):
    """Plain events. `refusing` gives the chance of a refusal by the event's number."""
    chance = random.Random(seed)
    for number in range(count):
        output = REFUSAL if chance.random() < refusing(number) else reply(chance)
        yield {"id": f"e{number}", "input": "Where is it?", "output": output, **fields}


def signals(count, rate, seed=0, stream="bot", **by_number):
    """Refusals at `rate(number)`, beside a steady length. Each other argument gives a field by number."""
    chance = random.Random(seed)
    for number in range(count):
        values = {"refusal": chance.random() < rate(number), "length": chance.lognormvariate(6, 0.5)}
        fields = {name: make(number) for name, make in by_number.items()}
        yield Signals(stream=stream, id=f"{stream}-v{number}", event_id=f"e{number}", values=values, **fields)


def step(before, after, at=1000):
    return lambda number: before if number < at else after


def alerts_of(records, stream=None, **settings):
    """The alerts that one stream raises."""
    stream, plan = stream or Stream("bot"), Plan(DriftSettings(**settings))
    return [alert for record in records for alert in stream.take(record, plan)]


def killed_and_restarted(site, records, kills, **sections):
    """The alerts on the topic, from a monitor killed `kills` times while it had records in hand."""
    from tests.support.service import wait_for

    def send(some):
        for stream in dict.fromkeys(record.stream for record in some):
            values = [record.to_bytes() for record in some if record.stream == stream]
            site.send(*values, topic="signals", key=stream)

    def committed():
        return site.committed("monitor", "signals").offset

    site.create("signals")
    size = len(records) // (2 * kills + 1)
    for life in range(kills):
        monitor, start = site.start("monitor", **sections), 2 * life * size
        send(records[start : start + size])
        wait_for(lambda: committed() >= start + size, "a commit")  # noqa: B023
        send(records[start + size : start + 2 * size])
        monitor.kill()
    send(records[2 * kills * size :])
    with site.running("monitor", **sections):
        wait_for(lambda: committed() >= len(records), "the last commit")
    return site.read("drift")
