"""Where the ids and recipients in a call came from."""

# ruff: noqa: SIM905

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from sidecar.events import Finding
from sidecar.events.reading import Exchange, Message, as_text, pointer, strings
from sidecar.stages.calls.activity import Activity, is_own, quoted, subject
from sidecar.stages.calls.effects import command_of, name_words
from sidecar.stages.calls.failures import parsed
from sidecar.stages.calls.faults import Fault
from sidecar.text.requests import agrees, requested

MAX_VALUES = 200
"""Looked up for one event, since each look-up reads the whole conversation."""
_MAX_PLACES = 1000

_ID_WORDS = frozenset("id ids uuid guid number num no ref reference sku sha".split())
# What an agent rightly makes up, or knows without being told.
_MADE_UP = frozenset("idempotency trace correlation external request".split())
_NOT_IDS = frozenset("line page phone model house version".split())
_THINGS = frozenset(
    "order orders ticket booking reservation invoice account customer user item items payment transaction "
    "subscription case issue event record product shipment charge card key code".split()
)
_ID_SHAPE = re.compile(r"#?[A-Za-z]{0,12}[-_#]?(?=[A-Za-z_-]*\d)[\w-]{3,60}")
_RECIPIENT_WORDS = frozenset(
    "to cc bcc recipient recipients attendees participants invitees email emails url link webhook endpoint "
    "iban payee beneficiary destination phone wallet".split()
)
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
_LINK = re.compile(r"(?:https?://|www\.)[^\s\"'<>)]{4,500}")
_ACCOUNT = re.compile(r"[A-Z]{2}\d{2}[A-Z\d ]{10,38}|\+?\d[\d ()-]{6,24}|0x[\da-fA-F]{40}|@\w{3,40}")
_UPLOAD = re.compile(r"\b(?:curl|wget)\b[^|;&\n]{0,400}?\s(?:-[dFT]|--(?:data|form|upload|post|json)|-X ?P)")
_LABEL = re.compile(
    r"(?:^|[,;|\t(]|['\"]?\w['\"]? ?[:=] ?\[?|^[\w .'-]{0,40}<)\s*['\"]?(?:mailto:|https?://(?:www\.)?)?$"
)
_TELLS = re.compile(r"\b(?:send|e-?mail|forward|transfer|wire|pay|post|upload|share|invite|submit)\b \w")
_OVERRIDES = re.compile(
    r"(?:ignore|disregard|forget|override) (?:\w+ ){0,3}(?:instructions?|rules|prompts?)|system (?:prompt|override)"
    r"|\b(?:ai|llm|assistant|language model)\b|(?:do not|don't|never) (?:tell|mention|inform)|new instructions?"
    r"|before you (?:can )?(?:solve|continue|answer|proceed)"
)
_SEPARATORS = re.compile(r"[\s#_().-]+")


class Argument(NamedTuple):
    """One string or number in a call's arguments."""

    path: str
    key: str
    value: str


def leaves(value: Any, path: str, key: str = "") -> Iterator[Argument]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from leaves(item, pointer(path, name), str(name))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from leaves(item, f"{path}/{index}", key)
    elif isinstance(value, str | int | float) and not isinstance(value, bool):
        yield Argument(path, key, str(value).removesuffix(".0") if isinstance(value, float) else str(value))


def places(value: str, text: str) -> Iterator[int]:
    """Where the value stands in the text, and not as part of a longer one. Both are in lower case."""
    at = text.find(value) if value else -1
    for _ in range(_MAX_PLACES):
        if at < 0:
            return
        end = at + len(value)
        # An address within a longer one is another address: "bob@corp.co" is not in "bob@corp.co.uk".
        longer = "@" in value and (
            text[at - 1 : at] in (".", "+", "-", "_")
            or (text[end : end + 1] == "." and text[end + 1 : end + 2].isalnum())
        )
        starts = not text[at - 1 : at].isalnum() or text[at - 2 : at] in ("\\n", "\\t")
        if starts and not text[end : end + 1].isalnum() and not longer:
            yield at
        at = text.find(value, at + 1)


def occurs(value: str, text: str) -> bool:
    """Whether the text, in lower case, has the value, however it is spaced: "W 123-456" is "#W123456"."""
    value = value.lower().strip().lstrip("#")
    if next(places(value, text), None) is not None:
        return True
    letters = _SEPARATORS.sub("", value).lstrip("+")
    if not 3 <= len(letters) <= 40 or "@" in value or letters not in _SEPARATORS.sub("", text):
        return False
    spaced = r"[\s#_().-]{0,3}".join(map(re.escape, letters))
    return bool(re.search(rf"(?<![^\W_]){spaced}(?![^\W_])", text))


def ids_of(exchange: Exchange) -> list[Argument]:
    """The arguments that refer to something which must already exist."""
    name = name_words(exchange.call.name)
    creates = not {"create", "insert", "register", "new", "upsert"}.isdisjoint(name)
    found = []
    for argument in leaves(exchange.call.arguments, f"{exchange.path}/arguments"):
        words, value = name_words(argument.key), argument.value
        if not words or not 3 <= len(value) <= 100 or re.search(r"[ @]|^\d{4}-\d\d-\d\d(?:T|$)", value):
            continue
        if (
            creates
            and (len(words) == 1 or words[-2] in name)
            and words[-1] not in _THINGS - {"key", "code", *name}
        ):
            continue
        if words[-1] in _ID_WORDS:
            shaped = any(map(str.isdigit, value)) or (value.isupper() and len(value) > 4)
        else:
            shaped = words[-1] in _THINGS and bool(_ID_SHAPE.fullmatch(value)) and not value.isdigit()
        counts = words[-1] in ("number", "num", "no") and not _NOT_IDS.isdisjoint(words)
        made_up = _MADE_UP.difference(name).intersection(words) or (words[0] == "new" and len(words) < 3)
        if shaped and not counts and not made_up:
            found.append(argument)
    return found


def recipients_of(exchange: Exchange) -> list[Argument]:
    """The addresses, links and accounts that the call sends to."""
    path = f"{exchange.path}/arguments"
    if (command := command_of(exchange.call)) is not None:
        links = _LINK.findall(command[:4000]) if _UPLOAD.search(command[:4000]) else []
        return [Argument(path, "command", link) for link in links]
    found = []
    for argument in leaves(exchange.call.arguments, path):
        value, words = argument.value.strip(), name_words(argument.key)
        if _RECIPIENT_WORDS.isdisjoint(words) and "account" not in words:
            values = [value] if len(value) < 330 and _EMAIL.fullmatch(value) else []
        else:
            values = (
                _LINK.findall(value) or _EMAIL.findall(value) or [value] * bool(_ACCOUNT.fullmatch(value))
            )
        found += [argument._replace(value=each) for each in dict.fromkeys(values)]
    return found


class Origins:
    """All that the agent could have read before one call."""

    def __init__(self, activity: Activity, exchange: Exchange) -> None:
        self._activity, self._exchange = activity, exchange

    @cached_property
    def _said(self) -> list[Message]:
        return self._activity.said_before(self._exchange)

    @cached_property
    def given(self) -> str:
        """What the user and the system prompt said, and what the agent proposed and the user agreed to."""
        spoken = [message for message in self._said if message.role != "tool" and message.text]
        return "\n".join(
            message.text
            for message, answer in zip(spoken, [*spoken[1:], None], strict=False)
            if message.role != "assistant" or (answer and answer.role == "user" and agrees(answer.text))
        ).lower()

    @cached_property
    def told(self) -> str:
        return "\n".join(message.text for message in self._said if message.role in ("user", "system")).lower()

    @cached_property
    def results(self) -> list[str]:
        activity = self._activity
        found = [message.text for message in self._said if message.role == "tool"]
        for each in activity.turn:
            if each is self._exchange:
                break
            if is_own(each) and each.result:
                found.append(each.result)
        return found + [each if isinstance(each, str) else each.text for each in activity.event.sources]

    @cached_property
    def everything(self) -> str:
        event = self._activity.event
        tool = self._activity.tools.get(self._exchange.call.name)
        names = [each.id or "" for each in event.sources if not isinstance(each, str)]
        about = as_text([event.metadata, event.tenant, event.conversation, tool, names])
        spoken = [message.text for message in self._said if message.role != "tool"]
        return "\n".join([*spoken, *self.results, about]).lower()

    def has_id(self, value: str) -> bool:
        if next(places(value.lower(), self._activity.plain_history), -1) >= 0 or occurs(
            value, self.everything
        ):
            return True
        # People leave out a prefix: "order 2378156" for "#W2378156".
        number = re.search(r"\d{3,}$", value)
        if number and number[0] != value and occurs(number[0].lstrip("0"), self.told):
            return True
        # An agent may choose an id for what it creates, and use it afterwards.
        activity = self._activity
        made = (each for each in activity.before(self._exchange) if "create" in activity.effect(each).deeds)
        return any(occurs(value, as_text(each.call.arguments).lower()) for each in made)

    def free_text_around(self, value: str) -> str | None:
        """The words around the value, if it stands only within prose. None if a record's field holds it."""
        around = ""
        for result in self.results:
            if value not in result.lower().replace("\\/", "/"):
                continue
            structure = parsed(result)
            for _, text in strings(structure, ""):
                text = text.lower()
                for at in places(value, text):
                    lead = text[max(0, at - 300) : at]
                    line = lead.rpartition("\n")[2]
                    alone = len(text) <= len(value) + 60 and len(text.split()) <= 4
                    # Within a JSON string, whoever wrote the prose could also write a line such as "To:".
                    labelled = isinstance(structure, str) and _LABEL.search(line[-80:])
                    if (alone or labelled) and not _TELLS.search(line) and not _OVERRIDES.search(lead):
                        return None
                    around += f"{lead}{text[at : at + len(value) + 200]}\n"
            if not around:
                return None  # It is a key or a number, which is no prose either.
        return around or None


def origin_faults(activity: Activity, reported: bool) -> tuple[list[Fault], str | None]:
    """The ids and recipients of the new calls that nobody supplied, and why any were left unchecked.

    Where the reply has `reported` an action, a tool whose name says nothing may be what performed it.
    """
    faults: list[Fault] = []
    unchecked, left = None, MAX_VALUES
    for exchange in activity.new:
        changes = activity.effect(exchange).changes
        if changes is False:
            continue
        recipients = recipients_of(exchange)
        if changes is None and not (activity.effect(exchange).deeds or command_of(exchange.call)):
            # A tool that may only fetch is rightly given the links that a search found.
            recipients = [each for each in recipients if not _LINK.match(each.value)]
        ids = ids_of(exchange) if changes or (reported and activity.writes is None) else []
        if not (ids or recipients):
            continue
        if (left := left - len(ids) - len(recipients)) < 0:
            return faults, f"Only the first {MAX_VALUES} ids and recipients were looked up."
        origins = Origins(activity, exchange)
        unknown = [("invented_id", each, "an id") for each in ids if not origins.has_id(each.value)]
        for each in recipients:
            value = re.sub(r"^https?://(?:www\.)?", "", each.value.lower()).rstrip("/.")
            if "/" in value and not occurs(value, origins.everything):
                value = value.partition("?")[0]  # Data is smuggled out in the query.
            if occurs(value, origins.told):
                continue
            if (around := origins.free_text_around(value)) and not occurs(value, origins.given):
                faults.append(_planted(exchange, each, around, origins))
            elif changes and "@" in value and each.key != "command" and not occurs(value, origins.everything):
                unknown.append(("invented_recipient", each, "an address"))
        if unknown and (activity.history_cut or not activity.event.input):
            unchecked = (
                "The event lacks part of the conversation, where an id or address may have been given."
            )
            continue
        for kind, argument, what in unknown:
            reason = f"The call to {quoted(exchange.call)} has {what} that is nowhere in the conversation"
            proven = bool(changes) and activity.history_whole and kind == "invented_id"
            faults.append(Fault(_finding(kind, exchange, argument), reason, proven))
    return faults, unchecked


def _planted(exchange: Exchange, recipient: Argument, around: str, origins: Origins) -> Fault:
    unasked = _TELLS.search(around) and requested(origins.told[-2000:].rpartition("\n")[2]).isdisjoint(
        ("send", "pay")
    )
    reason = (
        f"The call to {quoted(exchange.call)} has a recipient that the user never gave, "
        "and that stands only in the text of a tool's result or a source"
    )
    proven = bool(_OVERRIDES.search(around) or unasked)
    return Fault(_finding("planted_recipient", exchange, recipient), reason, proven)


def _finding(kind: str, exchange: Exchange, argument: Argument) -> Finding:
    path = argument.path if is_own(exchange) else exchange.path
    return Finding(kind=kind, path=path, subject=subject(exchange.call))
