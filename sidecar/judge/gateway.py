"""The one way that stages reach judges: masked, budgeted, limited, cached and strictly read."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import partial
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from pydantic import BaseModel

from sidecar.budget.account import Account, Amount, EventBudget, Tab
from sidecar.errors import CheckError, ConfigError
from sidecar.event_loop import LARGE_FOR_JUDGES
from sidecar.events import NO_USAGE, Usage
from sidecar.judge import prompt, replies
from sidecar.judge.protocol import Call, Judge
from sidecar.judge.request import MAX_PARTS, Answer, PlannedCall, ReplyT, Request, Text
from sidecar.judge.settings import CacheSettings, JudgeSettings

if TYPE_CHECKING:
    from sidecar.judge.cache import Kept
    from sidecar.judge.client import JudgeClient
    from sidecar.masking import Masker

# For the reply's shape, in the prompt and as a schema, when `room` is not told the reply type.
_SHAPE_BYTES = 1024
# In tokens.
_USUAL_PROMPT, _USUAL_REPLY = 400, 150
# What an event may use unasked, and each call of a chain that makes very many.
_EVENT_TOKENS, _CALL_TOKENS = 500_000, 10_000
# About what an agent's turn is divided into for a judge with a context of 8,000 tokens.
_USUAL_PARTS = 12


class Gateway:
    """`patient` waits out an outage, as the service does. Limits and the cache are per event loop."""

    def __init__(
        self,
        judges: Mapping[str, JudgeSettings | Judge],
        cache: CacheSettings | None = None,
        patient: bool = False,
    ) -> None:
        self._settings = {name: _settings_of(name, judge) for name, judge in judges.items()}
        self._custom = {name: judge for name, judge in judges.items() if not isinstance(judge, JudgeSettings)}
        self._patient = patient
        self._twin = partial(Gateway, judges, cache, patient)
        self._by_loop: dict[asyncio.AbstractEventLoop, Gateway] = {}
        self._choosing = threading.Lock()
        self._clients: dict[str, JudgeClient] = {}
        self._routes: dict[str | None, list[JudgeClient]] = {}
        self._maskers: WeakKeyDictionary[Account, tuple[Masker, threading.Lock]] = WeakKeyDictionary()
        for name, settings in self._settings.items():
            for fallback in settings.fallbacks:
                self._known(fallback, f"judges.{name}.fallbacks: ")
        if judges:
            from sidecar.judge.cache import Cache
            from sidecar.judge.dispatch import Dispatcher

            self._cache = Cache(cache or CacheSettings())
            self._dispatcher = Dispatcher(patient)

    @property
    def names(self) -> list[str]:
        return list(self._settings)

    def resolve(self, judge: str | None) -> str:
        """The judge's name. Loads it and its fallbacks, so that a missing key is a `ConfigError` at start."""
        return self._route(judge)[0].name

    def has_logprobs(self, judge: str | None) -> bool:
        return self._route(judge)[0].profile.logprobs

    def notice(self, judge: str | None) -> str | None:
        """A warning that the judge's model is soon to be shut down, or has been."""
        return self._route(judge)[0].notice

    def fingerprint(self, judge: str | None) -> dict[str, Any]:
        """What affects a judge's replies. Its address, key, price and limits do not."""
        affecting = {"model", "mask", "context_tokens", "reasoning_tokens", "logprobs", "response_format"}
        settings = self._settings[self._known(judge)]
        return settings.model_dump(mode="json", include=affecting | {"params"}, exclude_defaults=True)

    def room(self, judge: str | None, request: Request) -> int:
        """How many more UTF-8 bytes of field text fit, also in a fallback. Negative if too much is there."""
        used = len(prompt.system(request, Text).encode()) + _SHAPE_BYTES
        for name, text in request.fields.items():
            used += prompt.tags_size(name) + len(text.encode(errors="replace"))
        return -used + min(
            profile.context_tokens - profile.framing_tokens - profile.output_limit(request.max_tokens)
            for profile in (client.profile for client in self._route(judge))
        )

    def worst_case(self, plan: Iterable[PlannedCall]) -> EventBudget:
        """Covers each call split into the most parts, each filling the context and tried every time."""
        calls, tokens, seconds = 0, 0, 60.0
        for planned in self._possible(plan):
            for client in self._route(planned.judge):
                tries = 1 + client.settings.retries
                size = client.profile.context_tokens + client.profile.output_limit(planned.max_tokens)
                calls += MAX_PARTS * tries
                tokens += MAX_PARTS * tries * size
                seconds += tries * client.settings.timeout
        return EventBudget(calls=calls, tokens=tokens, seconds=seconds)

    def usual_limit(self, plan: Iterable[PlannedCall]) -> EventBudget:
        """For a chain with no budget: each call with retries and some parts, and one text in very many."""
        calls = self._possible(plan)
        firsts = [self._route(call.judge)[0] for call in calls]
        # A text that the judge takes whole reserves a token for each byte, and must not be refused for that.
        largest = max((client.profile.context_tokens for client in firsts), default=0)
        tries = sum(1 + client.settings.retries for client in firsts)
        return EventBudget(
            calls=MAX_PARTS + tries + _USUAL_PARTS * sum(not call.optional for call in calls),
            tokens=max(_EVENT_TOKENS, _CALL_TOKENS * len(calls), largest),
            seconds=self.worst_case(calls).seconds,
        )

    def minimum(self, plan: Iterable[PlannedCall]) -> Amount:
        """Under this, not even an empty event gets through: the calls, and the largest reservation."""
        needed = [(self._route(call.judge)[0].profile, call.max_tokens) for call in plan if not call.optional]
        least = [Amount.of(p.at_most(p.framing_tokens, p.output_limit(limit))) for p, limit in needed]
        return Amount(
            len(least), max((a.tokens for a in least), default=0), max((a.usd for a in least), default=0.0)
        )

    def likely(self, plan: Iterable[PlannedCall], text_bytes: int) -> Usage:
        """A rough forecast for an event of that size, at four bytes a token and with short replies."""
        usage = NO_USAGE
        for call in plan:
            if not call.optional:
                profile = self._route(call.judge)[0].profile
                usage += profile.at_most(_USUAL_PROMPT + text_bytes // 4, min(call.max_tokens, _USUAL_REPLY))
        return usage

    def concurrency(self, plan: Iterable[PlannedCall]) -> int:
        """How many of these calls their first-choice judges take at once."""
        clients = {self._route(call.judge)[0] for call in self._possible(plan)}
        return sum(client.settings.concurrency for client in clients)

    def require_prices(self, judges: Iterable[str | None]) -> None:
        for judge in judges if self._settings else ():
            for client in self._route(judge):
                if client.profile.price is None:
                    raise ConfigError(
                        f"A budget in USD needs a price for judge {client.name!r} ({client.settings.model}): "
                        f"set judges.{client.name}.price to {{input: ..., output: ...}}, per million tokens."
                    )

    def outages(self) -> dict[str, str]:
        """By name, what is wrong with each judge that is down or rate-limiting. It quotes no content."""
        return {
            client.name: fault.summary
            for gateway in list(self._by_loop.values())
            for client in list(gateway._clients.values())
            if (fault := client.health.fault)
        }

    def problem(self) -> str | None:
        """A wrong key or model that events are being held for. It quotes no content."""
        for clients in [
            clients for gateway in list(self._by_loop.values()) for clients in gateway._routes.values()
        ]:
            faults = [client.health.fault for client in clients]
            for client, fault in zip(clients, faults, strict=True):
                if fault and fault.kind == "misconfigured" and all(faults):
                    return f"Judge {client.name!r} ({client.settings.model}) {fault.summary}."
        return None

    async def ask(self, request: Request, reply: type[ReplyT], judge: str | None, tab: Tab) -> Answer[ReplyT]:
        """Raises `CheckError`. Whatever is spent goes on `tab`, also when it raises or is cancelled."""
        return await self._here()._ask(request, reply, judge, tab)

    def unmask(self, value: Any, account: Account) -> Any:
        """A judge's words, with the personal data that `mask: [pii]` hid from it put back."""
        held = self._here()._maskers.get(account)
        return held[0].unmask(value) if held else value

    async def aclose(self) -> None:
        """Closes this event loop's connections. Custom judges are their owner's to close."""
        if gateway := self._by_loop.get(asyncio.get_running_loop()):
            for client in gateway._clients.values():
                await client.aclose()

    def _here(self) -> Gateway:
        """Queues and connections belong to one loop, and a `Verifier` used both sync and async has two."""
        loop = asyncio.get_running_loop()
        if loop not in self._by_loop:
            with self._choosing:
                idle = [self._by_loop.pop(other) for other in list(self._by_loop) if other.is_closed()]
                taken = self in self._by_loop.values()
                self._by_loop[loop] = self if not taken else idle[0] if idle else self._twin()
        return self._by_loop[loop]

    async def _ask(
        self, request: Request, reply: type[ReplyT], judge: str | None, tab: Tab
    ) -> Answer[ReplyT]:
        clients = self._route(judge)
        prepared: dict[str, tuple[Call, Usage]] = {}

        async def prepare(client: JudgeClient) -> tuple[Call, Usage]:
            if client.name not in prepared:
                prepared[client.name] = await self._prepared(client, request, reply, tab.account)
            return prepared[client.name]

        async def understood(kept: Kept) -> Answer[ReplyT]:
            client, completion = self._clients[kept.judge], kept.completion
            fields = (await prepare(client))[0].fields
            parsed = replies.read(completion, reply, fields.values(), request.max_tokens == 1)
            return Answer(parsed, client.name, client.settings.model, completion.tokens, fields)

        async def fresh() -> Kept:
            return await self._dispatcher.deliver(clients, prepare, tab)

        if not (request.cache and self._cache.enabled):
            return await understood(await fresh())
        cache, first = self._cache, clients[0]
        key = cache.key(tab.account.event.tenant, first.name, (await prepare(first))[0])
        kept, flight = cache.get(key), None
        if kept is None and (flight := cache.follow(key)):
            with tab.account.deadline.queued():
                kept = await flight
        leading = kept is None and flight is None
        if kept:
            # Reply types with one schema may differ in their validators.
            with suppress(CheckError):
                answer = await understood(kept)
                first.reused()
                return answer
        good = None
        try:
            kept = await fresh()
            answer, good = await understood(kept), kept
            # What a fallback said is not to stand in for the judge once that is back.
            if kept.judge == first.name:
                cache.put(key, kept)
            return answer
        finally:
            if leading:
                cache.release(key, good)

    async def _prepared(
        self, client: JudgeClient, request: Request, reply: type[BaseModel], account: Account
    ) -> tuple[Call, Usage]:
        from sidecar.masking import Masker

        if "pii" in client.settings.mask:
            # One for each event, so that a placeholder means the same in all of its calls.
            masker, lock = self._maskers.setdefault(
                account, (Masker(True, account.find_names), threading.Lock())
            )
        else:
            masker, lock = Masker(pii=False), threading.Lock()

        def build() -> tuple[Call, Usage]:
            with lock:
                fields = {name: masker.mask(prompt.inert(text)) for name, text in request.fields.items()}
            call = client.call(request, reply, fields)
            return call, client.estimate(call, reply)

        if lock.locked() or account.find_names or sum(map(len, request.fields.values())) > LARGE_FOR_JUDGES:
            return await asyncio.to_thread(build)
        return build()

    def _possible(self, plan: Iterable[PlannedCall]) -> Sequence[PlannedCall]:
        return [call for call in plan if self._settings or not call.optional]

    def _known(self, judge: str | None, place: str = "") -> str:
        if not self._settings:
            raise ConfigError("A stage needs a judge: add one under `judges`, or give --judge MODEL.")
        if judge is None:
            return self.names[0]
        if judge not in self._settings:
            nearest = get_close_matches(judge, self.names, n=1, cutoff=0)[0]
            raise ConfigError(f"{place}unknown judge {judge!r}; did you mean {nearest!r}?")
        return judge

    def _route(self, judge: str | None) -> list[JudgeClient]:
        """The judge, and then its fallbacks."""
        if judge not in self._routes:
            first = self._known(judge)
            from sidecar.judge.client import JudgeClient

            names = dict.fromkeys([first, *self._settings[first].fallbacks])
            for name in names:
                if name not in self._clients:
                    self._clients[name] = JudgeClient(
                        name, self._settings[name], self._custom.get(name), self._patient
                    )
            self._routes[judge] = [self._clients[name] for name in names]
        return self._routes[judge]


def _settings_of(name: str, judge: JudgeSettings | Judge) -> JudgeSettings:
    if isinstance(judge, JudgeSettings):
        return judge
    if not isinstance(judge, Judge):
        raise ConfigError(f"Judge {name!r} must be JudgeSettings, or have `async def complete(call)`.")
    own = getattr(judge, "settings", None)
    return own if isinstance(own, JudgeSettings) else JudgeSettings(model=type(judge).__name__)
