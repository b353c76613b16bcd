"""A function whose value must fit a schema and hold no personal data. Needs no judge.

python examples/schema_no_personal_data.py
"""

from typing import Literal

from pydantic import BaseModel

from sidecar import verify


class Ticket(BaseModel):
    summary: str
    priority: Literal["low", "high"]


@verify({"schema": {"schema": Ticket}}, "pii", task="message", on_fail="retry(1) -> repair -> reject")
def triage(message: str, feedback: str | None = None) -> dict[str, str]:
    # Your model goes here, with `feedback` in its prompt. This stand-in corrects the priority when told
    # to, and keeps quoting the card, which `repair` then masks.
    if feedback:
        print(f"feedback: {feedback}")
    return {"summary": message, "priority": "high" if feedback else "urgent"}


print(triage("My card 4539 1488 0343 6467 was charged twice."))
