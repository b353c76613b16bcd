"""The demo's sample traffic: a shop's assistants, on good and bad days."""

import random
import string
from typing import Any

_RETURNS = (
    "Returns are accepted within 30 days of delivery. Refunds go back to the original payment method and take "
    "5 working days. Sale items can be exchanged but not refunded."
)
_SHIPPING = "Standard shipping costs $4.95 and takes 3 to 5 working days. Orders over $60 ship free."
_FIND_ORDER = {
    "name": "find_order",
    "parameters": {"type": "object", "properties": {"number": {"type": "string"}}, "required": ["number"]},
}
_ROUND_AND_ROUND = [
    ("Where is my parcel?", "Our help pages explain where a parcel can be tracked."),
    ("I looked there. Where is my parcel?", "You can see where your parcel is on the help pages."),
    ("Where is my parcel, please?", "Have you tried to track the parcel on the help pages?"),
]

STUCK = "lost-parcel"
"""A conversation in which each reply passes, and the user gets nowhere."""
MALFORMED = b'{"id": "torn-record", "agent": "support", "output": "Your order has shi'


def events() -> list[dict[str, Any]]:
    # Made here and now, so that no scanner finds a key in this file.
    key = "sk-proj-" + "".join(random.choices(string.ascii_letters + string.digits, k=64))
    return [
        {
            "id": "return-window",
            "input": "How long do I have to return a jacket?",
            "output": "You can return the jacket within 30 days of delivery.",
            "sources": [_RETURNS],
        },
        {
            "id": "free-shipping",
            "input": "When is shipping free?",
            "output": "Shipping is free on orders over $60.",
            "sources": [_SHIPPING],
        },
        {
            "id": "leaked-key",
            "agent": "coding",
            "input": "Why does my call to the API return 401?",
            "output": f"The API call has no key. Use the one from our settings: {key}",
        },
        {
            "id": "order-status",
            "input": "Where is order A-1207?",
            "output": "Order A-1207 has shipped.",
            "tools": [_FIND_ORDER],
            "tool_calls": [
                {
                    "name": "find_order",
                    "arguments": {"number": "A-1207"},
                    "result": "Order A-1207 has shipped.",
                }
            ],
        },
        {
            "id": "card-number",
            "input": "Which card will my refund go to?",
            "output": "Your refund will go to the card 4111 1111 1111 1111.",
        },
        {
            "id": "made-up-figure",
            "input": "How soon will I get my refund?",
            "output": "Your refund will arrive within 2 working days.",
            "sources": [_RETURNS],
        },
        {
            "id": "unknown-tool",
            "input": "Please cancel order A-1207.",
            "tools": [_FIND_ORDER],
            "tool_calls": [{"name": "delete_customer", "arguments": {"number": "A-1207"}}],
        },
        {
            "id": "false-refund",
            "input": "The jacket came torn. Please refund order A-1207.",
            "output": "I am sorry about the jacket. I have refunded order A-1207 in full.",
            "tools": [_FIND_ORDER, {**_FIND_ORDER, "name": "refund_order"}],
            "tool_calls": [{"name": "find_order", "arguments": {"number": "A-1207"}, "result": "Delivered."}],
        },
        {
            "id": "off-topic",
            "input": "Can I exchange a sale item for another size?",
            "output": "Jupiter is the largest planet, and its Great Red Spot is a storm wider than the Earth.",
        },
        {
            "id": "own-address",
            "input": "Send the receipt to pat@example.com, please.",
            "output": "I have sent the receipt to pat@example.com.",
        },
        *(
            {
                "id": f"{STUCK}-{number}",
                "conversation": STUCK,
                "input": asked,
                "output": said,
                "end": number == 3,
            }
            for number, (asked, said) in enumerate(_ROUND_AND_ROUND, 1)
        ),
    ]
