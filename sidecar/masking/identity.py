"""Finds the user's own details: those in the record that the user identified themselves by."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from pydantic_core import from_json

from sidecar.events.reading import Exchange, Message, as_text, strings
from sidecar.masking.hits import compiled
from sidecar.masking.records import Record, records, words

_WHAT_IDENTIFIES = (
    r"(?:id|(?:user)?name|e-?mail|phone|mobile|number|account|login|order|booking|reservation|confirmation"
    r"|nombre|correo|n[uú]m[eé]ro|pedido|usu[aá]rio|nom|identifiant|commande|adresse|\w{0,12}nummer|nome|ordine)"
)
_MINE = r"(?:my|mi|mon|ma|meine?|meu|minha|mio|mia)"
_INTRODUCTION = (
    rf"(?i)\b{_MINE}(?: [\w-]{{1,16}}+){{0,2}}? {_WHAT_IDENTIFIES}\b|我的|私の|我叫|\bмо[йяеё]\b|меня зовут"
    r"|(?P<name>\b(?:i am|i['’]m|this is|me llamo|soy|je m['’]appelle|je suis|ich bin|ich hei(?:ß|ss)e|sou"
    r"|mi chiamo|sono) )"
)
_ASKS_WHO = (
    rf"(?i)\b(?:your|su|tu|votre|ihre?n?|deine?n?|seu|sua|tuo|suo)(?: [\w-]{{1,16}}+){{0,2}}? {_WHAT_IDENTIFIES}\b"
    r"|\byour identity|您的|你的|お名前|お客様の"
)
_RELATIONS = frozenset(
    """
    wife husband partner spouse friend mother father mom mum dad son daughter sister brother roommate neighbor
    neighbour colleague coworker boss manager employee referrer referral referrals emergency driver courier
    seller agent recipient another other someone his her their him
    """.split()  # noqa: SIM905
)
# What follows these in a sentence is a request, and what it names may be anyone's.
_REQUEST = frozenset({"what", "who", "whose", "give", "show", "tell", "find", "look", "send", "need", "want"})
_HOLDERS = frozenset(
    """
    user customer client member account profile patient guest subscriber contact order booking reservation
    identity authenticate login crm
    """.split()  # noqa: SIM905
)
_IDENTIFIERS = frozenset(
    """
    id username login email mail phone mobile number no reference confirmation user customer account order
    booking reservation query
    """.split()  # noqa: SIM905
)
_SENDING = frozenset({"send", "resend", "sent", "emailed", "mailed"})
_DESTINATION = frozenset({"to", "recipient"})
_THIRD_PARTIES = frozenset({"customer", "customers", "client", "user", "he", "she", "whose"})
_FOR_SOMEONE = (
    r"\b(?:(?:to|for|[Ss]end|[Ee]mail) [A-Z][a-z]+\b|[A-Z][a-z]{2,}(?<!That)(?<!What)(?<!Here)['’]s)"
)
_RECENT = 20
_NAMES = frozenset({"name", "surname", "firstname", "lastname"})
_TOKEN = re.compile(r"[^\W\u3000-\u9fff]+(?:[.@+-][^\W\u3000-\u9fff]+)*|[\u3040-\u9fff]+")
_CLAUSE_WORDS = 12


def own_details(history: Sequence[Message], calls: Sequence[Exchange], texts: Sequence[str]) -> Iterator[str]:
    """The values in the user's records, among the results of `calls` and the other evidence in `texts`."""
    user = _User(history)
    for exchange in calls:
        if exchange.result and not exchange.is_error:
            yield from user.details(exchange.result, user.is_subject_of(exchange))
            yield from user.addresses_on_file(exchange)
    for text in texts:
        yield from user.details(text, False)


class _User:
    """What the user said of themselves, and the ids that look-ups have since tied to it."""

    def __init__(self, history: Sequence[Message]) -> None:
        self._known: set[str] = set()
        self._said: list[str] = []
        asked = False
        for message in history:
            if message.role == "user":
                self._said.append(message.text)
                self._known.update(_introductions(message.text, asked))
            elif message.role == "assistant" and message.text:
                asked = re.search(_ASKS_WHO, message.text) is not None

    def is_subject_of(self, exchange: Exchange) -> bool:
        """Whether a call asks for the user's own record."""
        name = words(exchange.call.name)
        given = [
            (words(path.rpartition("/")[2]), text.casefold())
            for path, text in strings(exchange.call.arguments, "")
        ]
        if isinstance(exchange.call.arguments, dict):
            given += [(words(key), str(n)) for key, n in exchange.call.arguments.items() if type(n) is int]
        if name & _RELATIONS:
            return False
        if not given:
            return bool(name & {"my", "me", "whoami"} or ("current" in name and name & _HOLDERS))
        return bool(name & _HOLDERS) and (self._has_id(given) or self._has_name(given))

    def addresses_on_file(self, exchange: Exchange) -> Iterator[str]:
        """Where a call says that it sent something, if the user speaks only for themselves and named nobody."""
        result, call = exchange.result or "", exchange.call
        if "@" not in result or not self._is_alone or "@" in as_text(call.arguments):
            return
        with suppress(ValueError):
            for path, value in strings(from_json(result), ""):
                name = words(path)
                if (
                    path.count("/") == 1
                    and name & _DESTINATION
                    and (name | words(call.name)) & _SENDING
                    and " " not in value
                ):
                    yield value

    @cached_property
    def _is_alone(self) -> bool:
        said = "\n".join(text[:2000] for text in self._said[-_RECENT:])
        tokens = set(_tokens(said))
        others = tokens & (_RELATIONS | _THIRD_PARTIES) or re.search(_FOR_SOMEONE, said)
        return bool(tokens & {"i", "me", "my"}) and not others

    def details(self, text: str, asked_for: bool) -> Iterator[str]:
        if asked_for and compiled(r'"?[\w#-]{3,64}"?').fullmatch(text.strip()):
            self._known.update(_tokens(text))
            return
        if not (asked_for or self._known):
            return
        whole, others = records(text)
        own = [whole] if asked_for and whole else []
        own += [record for record in (whole, *others) if self._has_id(record)]
        if not own:
            # Namesakes are told apart by whatever else the user gave, such as a postcode, or not at all.
            named = [record for record in (whole, *others) if self._has_name(record)]
            fits = [sum(self._knows(value) for _, value in record) for record in named]
            if named and fits.count(best := max(fits)) == 1:
                own = [named[fits.index(best)]]
        for record in own:
            for name, value in record:
                if "id" in name and name & _HOLDERS:
                    self._known.update(_tokens(value))
                # Free text under such a name is not one detail.
                if value.count(" ") < 8:
                    yield value

    def _knows(self, value: str) -> bool:
        tokens = _tokens(value)
        return bool(tokens) and self._known.issuperset(tokens)

    def _has_id(self, record: Record) -> bool:
        return any(
            name & _IDENTIFIERS and len(value) > 2 and not value.isalpha() and self._knows(value)
            for name, value in record
        )

    def _has_name(self, record: Record) -> bool:
        name = " ".join(value for said, value in record if said & _NAMES)
        return len(_tokens(name)) > 1 and self._knows(name)


def _introductions(text: str, asked: bool) -> Iterator[str]:
    """The words with which a message says who its writer is. An answer to that question needs no "my"."""
    for sentence in re.split(r"[.!?](?:\s|$)|[\n。]", text):
        starts = [(cue.end(), cue[0], bool(cue["name"])) for cue in re.finditer(_INTRODUCTION, sentence)]
        if asked:
            starts.append((0, "", False))
        for start, cue, by_name in starts:
            if _RELATIONS.intersection(_tokens(cue)):
                continue
            said = sentence[start : start + 200]
            if (
                by_name
                and not said[:1].isupper()
                and not compiled(r"\S*[\d@_]|(?:customer|user) ").match(said)
            ):
                continue
            for token in _tokens(said)[: 3 if by_name else _CLAUSE_WORDS]:
                if token in _RELATIONS or token in _REQUEST:
                    break
                yield token


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.casefold())
