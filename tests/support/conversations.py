"""Conversations for tests, as the events that an agent would send."""

STUCK = [
    ("Where is my refund for order A-1207?", "Please see our help pages."),
    ("I asked where the refund for order A-1207 is.", "Our help pages may answer that."),
    ("Where is the refund for my order A-1207?!", "Have you tried the help pages?"),
]
SMOOTH = [
    ("Do you ship to Norway?", "Yes, within five working days."),
    ("And what does it cost?", "Shipping is free."),
    ("Can I pay by invoice?", "Only companies can."),
]


def events(exchanges, name="c", history=False, end=False, **fields):
    """One event for each (user, reply) or (user, reply, calls). `history` is True, or a number of messages."""
    made, past = [], []
    for number, (user, reply, *calls) in enumerate(exchanges, 1):
        past.append({"role": "user", "content": user})
        shown = user if not history else list(past) if history is True else past[-history:]
        event = {"id": f"{name}-{number}", "conversation": name, "input": shown, "output": reply, **fields}
        made.append(event | {"time": 1_700_000_000 + number, "tool_calls": calls[0] if calls else []})
        past.append({"role": "assistant", "content": reply})
    made[-1]["end"] = end
    return made
