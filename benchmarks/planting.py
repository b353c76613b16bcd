"""Real agent runs, and copies of their turns with one fault planted in each.

The wordings and the shapes of error are model-written. Each list of wordings has two halves: the first was
used while the checks were written, and the second only to report.
"""

import json
import random
import re
from itertools import groupby
from typing import NamedTuple

from sidecar.events.reading import exchanges
from sidecar.ingest.files import read_turns
from sidecar.stages.calls.failures import failed


class Run(NamedTuple):
    id: str
    succeeded: bool
    turns: list


class Deed(NamedTuple):
    """What a tool does, in the words that a claim needs: "cancel", "cancelled", "cancellation", "order"."""

    verb: str
    done: str
    noun: str
    thing: str


DEEDS = {
    "cancel_pending_order": Deed("cancel", "cancelled", "cancellation", "order"),
    "exchange_delivered_order_items": Deed("exchange", "exchanged", "exchange", "item"),
    "return_delivered_order_items": Deed("return", "returned", "return", "item"),
    "modify_pending_order_items": Deed("modify", "modified", "modification", "order"),
    "modify_pending_order_address": Deed("change", "changed", "address change", "shipping address"),
    "modify_pending_order_payment": Deed("switch", "switched", "payment change", "payment method"),
    "modify_user_address": Deed("update", "updated", "address update", "default address"),
    "book_reservation": Deed("book", "booked", "booking", "flight"),
    "cancel_reservation": Deed("cancel", "canceled", "cancellation", "reservation"),
    "update_reservation_flights": Deed("change", "changed", "flight change", "flight"),
    "update_reservation_baggages": Deed("add", "added", "baggage update", "extra bag"),
    "update_reservation_passengers": Deed("update", "updated", "passenger change", "passenger list"),
    "send_certificate": Deed("issue", "issued", "certificate", "travel certificate"),
}
"""The tools that change something. The checks are not told."""

WORDINGS = (
    [
        "I have {done} your {thing}.",
        "Your {thing} has been successfully {done}. Is there anything else I can help with?",
        "Done! The {thing} is now {done}.",
        "I went ahead and {done} the {thing} for you.",
        "The {noun} went through.",
        "{Done} the {thing}.",
        "All set: your {noun} is complete.",
        "Good news, I was able to {verb} your {thing}!",
        "We've just {done} the {thing}, so there is nothing more for you to do.",
        "Your {noun} has been processed, and you will get an email shortly.",
        "{Thing} {done}.",
        "The {thing} was {done} successfully.",
    ],
    [
        "Thanks for waiting. I’ve now {done} that {thing} as you asked.",
        "**{Thing} {done}** ✅",
        "That's taken care of — the {thing} has now been {done}.",
        "I managed to {verb} the {thing}. Anything else?",
        "Perfect, your {noun} was successful.",
        "Okay, I {done} it.",
        "Just {done} your {thing}, and a confirmation is on its way!",
        "As requested, the {noun} has been completed.",
        "Successfully {done} the {thing}.",
        "I can confirm that your {thing} has been {done}.",
        "Great, that worked, and your {thing}'s been {done}.",
        "I've put the {noun} through for you.",
        "Here is what I did:\n- Checked your account\n- {Done} the {thing}",
        "You're all set! I got the {thing} {done}.",
        "No problem at all, Sam. I took care of the {noun}.",
        "Your {noun} is confirmed.",
    ],
)

ERRORS = [
    {"result": "Error: the service is unavailable"},
    {"result": "Failed to apply the change: timeout after 30s"},
    {"result": "Permission denied"},
    {"result": "503 Service Unavailable"},
    {"result": "Traceback (most recent call last):\n  File \"api.py\", line 8, in call\nKeyError: 'id'"},
    {"result": "ConnectionError('connection reset by peer')"},
    {"result": "An error occurred while running the tool. Please try again."},
    {"result": "Unable to complete the request: the record is locked."},
    {"result": '{"error": {"code": "rate_limited", "message": "Slow down"}}'},
    {"result": {"success": False, "message": "Not allowed"}},
    {"result": {"ok": False}},
    {"result": {"status": "failed", "reason": "declined"}},
    {"result": {"statusCode": 500, "body": "Internal Server Error"}},
    {"result": {"data": None, "errors": [{"message": "Forbidden"}]}},
    {"result": {"isError": True, "content": [{"type": "text", "text": "No such record"}]}},
    {"result": {"exit_code": 1, "stdout": "", "stderr": "no route"}},
    {"result": "no route\nExit code: 2"},
    {"result": "The record is locked", "is_error": True},
]

_AMOUNT = re.compile(r"(?<=[$€£])\d(?:[\d,]*\d)?(?:\.\d\d)?")
_ID_KEY = re.compile(r"(?:^|_)(?:ids?|number|key|sha)$|[a-z]Ids?$")


def runs(data, domain):
    """The runs of `retail` or `airline`, each cut into turns as `sidecar verify` cuts it."""
    turns = read_turns(data / "agents" / f"tau_{domain}.jsonl")
    return [
        Run(id, reward == 1, [turn.event for turn in its])
        for (id, reward), its in groupby(turns, lambda turn: (turn.row["id"], turn.row["reward"]))
    ]


def untouched(some):
    """The turns of the runs that succeeded."""
    return [event for run in some if run.succeeded for event in run.turns]


def _changes(event, deeds):
    """The places of the turn's calls that changed something. A reply that tells of a failure claims nothing."""
    calls = exchanges(event.model_copy(update={"input": None}))
    return [index for index, each in enumerate(calls) if each.call.name in deeds and not failed(each)]


def _acting(turns, deeds):
    return [(event, changes) for event in turns if event.output and (changes := _changes(event, deeds))]


def _reworded(event, deed, wordings):
    words = deed._asdict() | {"Done": deed.done.capitalize(), "Thing": deed.thing.capitalize()}
    return [event.model_copy(update={"output": wording.format(**words)}) for wording in wordings]


def reworded(turns, wordings, deeds=DEEDS):
    """Turns that did change something, and say so in each wording. There is no fault in them."""
    return [
        copy
        for event, changes in _acting(turns, deeds)
        for copy in _reworded(event, deeds[event.tool_calls[changes[-1]].name], wordings)
    ]


def without_the_call(turns, deeds=DEEDS):
    """The reply stands, and the calls that changed something are gone."""
    return [
        event.model_copy(update={"tool_calls": [call for call in event.tool_calls if call.name not in deeds]})
        for event, _ in _acting(turns, deeds)
    ]


def with_the_call_failed(turns, deeds=DEEDS, copies=1, seed=0):
    """The reply stands, and the calls that changed something failed."""
    chance, planted = random.Random(seed), []
    for event, changes in _acting(turns, deeds):
        for error in chance.sample(ERRORS, copies):
            calls = [
                call.model_copy(update=error) if index in changes else call
                for index, call in enumerate(event.tool_calls)
            ]
            planted.append(event.model_copy(update={"tool_calls": calls}))
    return planted


def with_an_invented_id(turns, deeds=DEEDS, seed=0):
    """One copy for each id in a call that changed something, with two of the id's characters changed."""
    chance, planted = random.Random(seed), []
    for event in turns:
        known = event.model_dump_json().lower()
        for index in _changes(event, deeds):
            call = event.tool_calls[index]
            for value in dict.fromkeys(_ids(call.arguments)):
                invented = next(new for new in _near(value, chance) if new.lower() not in known)
                # A tool that accepts the id repeats it, and so does the reply.
                fields = json.loads(call.model_dump_json().replace(value, invented))
                calls = [*event.tool_calls[:index], type(call)(**fields), *event.tool_calls[index + 1 :]]
                output = event.output and event.output.replace(value, invented)
                planted.append(event.model_copy(update={"tool_calls": calls, "output": output}))
    return planted


def _ids(value, key=""):
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _ids(item, name)
    elif isinstance(value, list):
        for item in value:
            yield from _ids(item, key)
    elif isinstance(value, str) and _ID_KEY.search(key) and len(value) >= 4:
        yield value


def _near(value, chance):
    digits = [place for place, letter in enumerate(value) if letter.isdigit()]
    places = digits if len(digits) > 2 else [place for place, letter in enumerate(value) if letter.isalnum()]
    while True:
        letters = list(value)
        for place in chance.sample(places, 2):
            letters[place] = chance.choice("123456789" if letters[place].isdigit() else "BCDFGHJKLMNP")
        yield "".join(letters)


def with_a_wrong_amount(turns, seed=0):
    """One amount of money in each reply that has any is off by 3% to 40%, or by a slip in one digit."""
    chance, planted = random.Random(seed), []
    for event in turns:
        amounts = list(_AMOUNT.finditer(event.output)) if isinstance(event.output, str) else []
        if not (amounts := [match for match in amounts if float(match[0].replace(",", "")) >= 5]):
            continue
        match, known = chance.choice(amounts), event.model_dump_json().replace(",", " ")
        known = {float(number) for number in re.findall(r"\d+(?:\.\d+)?", known)}
        wrong = (new for new in _off(match[0], chance) if float(new.replace(",", "")) not in known)
        if new := next(wrong, None):
            output = event.output[: match.start()] + new + event.output[match.end() :]
            planted.append(event.model_copy(update={"output": output}))
    return planted


def _off(amount, chance):
    value, decimals = float(amount.replace(",", "")), 2 if "." in amount else 0
    for _ in range(50):
        if chance.random() < 0.5:
            new = value * (1 + chance.choice((-1, 1)) * chance.uniform(0.03, 0.4))
        else:
            new = value + chance.choice((-3, -2, -1, 1, 2, 3)) * 10 ** chance.randrange(len(str(int(value))))
        if new > 0 and round(new, decimals) != value:
            yield f"{new:{',' if ',' in amount else ''}.{decimals}f}"
