"""The kinds of thing that agents do, and the English words for them in replies and in the names of tools."""

from collections.abc import Iterator
from typing import NamedTuple


class Deed(NamedTuple):
    """A kind of action, such as sending or refunding."""

    name: str
    verbs: str
    nouns: str
    also_by: str
    """The other kinds that may bring it about: cancelling an order refunds it."""
    distinct: bool = True
    """False where the words are as often about the reply's own text: "I've added an example"."""


DEEDS = {
    "cancel": Deed(
        "a cancellation",
        "cancel void terminate unsubscribe revoke scrap",
        "cancellation cancelation",
        "delete refund return update",
    ),
    "refund": Deed(
        "a refund", "refund reimburse credit", "refund reimbursement credit", "cancel return exchange pay"
    ),
    "return": Deed("a return", "return", "return", "refund exchange"),
    "exchange": Deed("an exchange", "exchange", "exchange replacement", "return update"),
    "book": Deed(
        "a booking",
        "book rebook reserve schedule order reorder purchase buy checkout secure",
        "booking reservation appointment purchase",
        "create update pay exchange",
    ),
    "pay": Deed(
        "a payment",
        "pay charge bill transfer wire deposit withdraw",
        "payment charge transfer payout",
        "book send refund exchange update",
    ),
    "send": Deed(
        "a message",
        "send resend email mail forward notify message text page ping invite post publish share reply "
        "contact alert",
        "email message notification invitation invite reminder",
        "create handoff book",
    ),
    "handoff": Deed(
        "a handover", "transfer escalate hand handoff handover", "escalation transfer", "create send update"
    ),
    "delete": Deed("a deletion", "delete erase purge wipe destroy trash", "deletion", "remove cancel update"),
    "commit": Deed("a commit", "commit", "commit", "push"),
    "push": Deed("a push", "push", "", "update"),
    "deploy": Deed("a deployment", "deploy redeploy", "deployment", "push"),
    "install": Deed("an installation", "install reinstall uninstall", "installation", ""),
    "remove": Deed("a removal", "remove drop clear", "removal", "delete cancel update install return", False),
    "create": Deed(
        "an addition",
        "create add open file log raise submit register insert generate issue write save upload record "
        "enroll enrol grant subscribe duplicate clone provision export append attach copy",
        "registration ticket certificate voucher",
        "update book send pay refund handoff install commit return exchange",
        False,
    ),
    "update": Deed(
        "a change",
        "update change modify edit switch swap move reschedule rename set reset upgrade downgrade fix "
        "correct adjust replace apply mark assign reassign enable disable activate deactivate reactivate "
        "turn pause resume suspend skip block unblock lock unlock freeze unfreeze extend renew convert merge "
        "close reopen resolve approve accept decline reject acknowledge ack archive restore restart reboot "
        "scale roll rollback revert refactor implement patch rewrite configure migrate increase reduce waive "
        "bump tag label upsert rsvp snooze mute unmute pin unpin lower redeem unlink sync "
        "stop halt kill rotate amend alter decrease shorten postpone transition promote demote ban unban "
        "dismiss flag lift reinstate hold",
        "update change modification upgrade downgrade correction adjustment",
        "create remove delete book exchange return cancel refund pay install deploy push handoff",
        False,
    ),
}

_IRREGULAR = {
    "buy": "bought", "cancel": "cancelled canceled", "freeze": "froze frozen", "label": "labelled labeled",
    "pay": "paid", "resend": "resent", "reset": "reset", "rewrite": "rewrote rewritten", "send": "sent",
    "set": "set", "hold": "held",
    "unfreeze": "unfroze unfrozen", "withdraw": "withdrew withdrawn", "write": "wrote written",
} | {
    verb: f"{verb}{verb[-1]}ed"
    for verb in (
        "ban", "commit", "drop", "enrol", "flag", "log", "pin", "scrap", "skip", "stop", "submit", "swap", "tag",
        "transfer", "unban", "unpin",
    )
}  # fmt: skip


def past_forms(verb: str) -> list[str]:
    if verb in _IRREGULAR:
        return _IRREGULAR[verb].split()
    return [f"{verb[:-1]}ied" if verb.endswith("y") and verb[-2] != "o" else f"{verb.removesuffix('e')}ed"]


def _index(pairs: Iterator[tuple[str, str]]) -> dict[str, frozenset[str]]:
    index: dict[str, frozenset[str]] = {}
    for word, kind in pairs:
        index[word] = index.get(word, frozenset()) | {kind}
    return index


BY_VERB = _index((verb, kind) for kind, deed in DEEDS.items() for verb in deed.verbs.split())
BY_NOUN = _index(
    (noun + plural, kind)
    for kind, deed in DEEDS.items()
    for noun in deed.nouns.split()
    for plural in ("", "s")
)
VERB_OF = {past: verb for verb in BY_VERB for past in past_forms(verb)}
"""From "sent" to "send"."""
