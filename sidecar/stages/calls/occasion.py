"""What led up to a reply: what the user asked for, what the agent read, and what it can do."""

import re
from functools import cached_property
from itertools import islice, takewhile

from sidecar.events import ToolCall
from sidecar.events.reading import Exchange, as_text, last_request
from sidecar.stages.calls.activity import Activity
from sidecar.stages.calls.checks import is_editor
from sidecar.stages.calls.effects import Effect, effect, name_words, runs_commands
from sidecar.stages.calls.fit import BY_COMMAND, LINKS, things_in
from sidecar.text.deeds import DEEDS
from sidecar.text.reports import reports
from sidecar.text.requests import (
    agrees,
    as_read,
    asks,
    looks_back,
    needs_an_answer,
    orders,
    questions,
    refuses,
    requested,
    wants_no_action,
    wants_writing,
)

_WORD = re.compile(r"[a-z]{3,}")
_MAY_BE_A_WISH = re.compile(r"\b(?:can|could|any|anything|there|free|thanks?)\b")
"""As in "Is there a table tonight?"."""
_RECALLED = 300
_RECENT = 12
"""Messages in which a request may still be open."""
_BRIEF = 60


class Occasion:
    """Each part is worked out when first needed, since a report that a call bears out needs none."""

    def __init__(self, activity: Activity) -> None:
        self._activity = activity
        self._verbs: dict[str, set[str]] = {}
        self._told_as: dict[str, tuple[set[str], set[str]]] = {}

    @cached_property
    def request(self) -> str:
        return last_request(self._activity.event)

    @cached_property
    def asked(self) -> frozenset[str]:
        """The deeds that the user has just asked for, or that were proposed and are now agreed to."""
        activity, request = self._activity, self.request
        asked = requested(request)
        if refuses(request) or ("?" in request and not agrees(request)):
            return asked
        done = (
            each for each in reversed(activity.all) if not each.this_turn and activity.effect(each).changes
        )
        since = next((each.position for each in done if not activity.failed(each)), None)
        spoken = [
            each for each in activity.messages[since:] if each.role in ("user", "assistant") and each.text
        ]
        while spoken and spoken.pop().role != "user":
            continue
        if not (spoken and asks(spoken[-1].text)):
            return asked
        texts = [each.text for each in spoken]
        if since is not None:
            # The reply that followed the last change is about that change, except for what it asks next.
            texts[0] = questions(texts[0])
        return asked.union(*map(requested, texts[-_RECENT:]))

    @cached_property
    def orders(self) -> bool:
        return orders(self.request)

    @cached_property
    def looks_back(self) -> bool:
        return looks_back(self.request) or self.clarifies

    @cached_property
    def fills_in(self) -> bool:
        """Whether the user only answers the agent's question, as with "the later one" or a card's number."""
        if len(self.request) > _BRIEF or "?" in self.request or refuses(self.request):
            return False
        spoken = [each for each in self._activity.messages[-_RECENT:] if each.text and each.role != "tool"]
        return len(spoken) > 1 and spoken[-2].role == "assistant" and needs_an_answer(spoken[-2].text)

    @cached_property
    def clarifies(self) -> bool:
        """Whether the user only says what was meant by a request that wanted no action: "Which city?", "Oslo"."""
        last = self._activity.messages[-3:]
        if not self.fills_in or self.asked or self.orders or last[0].role != "user":
            return False
        first = last[0].text
        if _MAY_BE_A_WISH.search(as_read(first)) or self.names_a_tool(f"{first} {last[1].text}"):
            return False
        return wants_no_action(first)

    @cached_property
    def writes_a_text(self) -> bool:
        """Whether the user asked for a text, or is still revising one: "add an emoji" then needs no call."""
        if wants_writing(self.request):
            return True
        if self.edits or self.names_a_tool(self.request) or agrees(self.request):
            return False
        latest = reversed(self._activity.messages[-_RECENT:])
        recent = list(takewhile(lambda each: each.role != "tool", latest))
        if not any(each.role == "user" and wants_writing(each.text) for each in recent):
            return False
        draft = next((each.text for each in recent if each.role == "assistant"), "")
        kept = things_in(draft[:2000]) & things_in(as_text(self._activity.event.output)[:2000])
        return bool(kept) and not any(DEEDS[deed].distinct for deed in requested(self.request))

    @cached_property
    def read_now(self) -> str:
        """This turn's results and sources, in lower case."""
        activity = self._activity
        sources = (each if isinstance(each, str) else each.text for each in activity.event.sources)
        results = (each.result or "" for each in activity.turn if not activity.failed(each))
        return "\n".join([*results, *sources]).lower()

    @cached_property
    def read_ever(self) -> str:
        return (
            "\n".join(each.text for each in self._activity.messages if each.role == "tool").lower()
            + self.read_now
        )

    @cached_property
    def told(self) -> str:
        return "\n".join(each.text for each in self._activity.messages if each.role == "user").lower()

    @cached_property
    def earlier(self) -> list[Exchange]:
        """The latest calls of earlier turns that may have changed something."""
        activity = self._activity
        earlier = (each for each in reversed(activity.all) if not each.this_turn)
        return list(
            islice((each for each in earlier if activity.effect(each).changes is not False), _RECALLED)
        )[::-1]

    def told_as(self, exchange: Exchange) -> tuple[set[str], set[str]]:
        """The verbs and the things of an earlier call, of what the agent said next, and of what the user had said."""
        if exchange.path not in self._told_as:
            messages, at = self._activity.messages, exchange.position
            later, before = islice(messages, at + 1, None), reversed(messages[max(0, at - _RECENT) : at])
            request = next((each.text[:200] for each in before if each.role == "user"), "")
            reply = next((each.text[:2000] for each in later if each.role == "assistant" and each.text), "")
            if reply not in self._verbs:
                self._verbs[reply] = {report.word for report in reports(reply)}
            self._told_as[exchange.path] = (
                self._verbs[reply].union(name_words(exchange.call.name)),
                things_in(f"{request} {reply} {as_text(exchange.call.arguments)[:2000]}"),
            )
        return self._told_as[exchange.path]

    @cached_property
    def edits(self) -> bool:
        """Whether the agent can run commands or edit files, and so do things that no tool is named for."""
        return any(does.general or is_editor(call.name) for call, does in self.offer)

    @cached_property
    def has_a_tool(self) -> bool:
        """Whether a tool on offer may do what was asked."""
        ways = self.asked.union(*(DEEDS[deed].also_by.split() for deed in self.asked))
        return (
            self.edits or self.names_a_tool(self.request) or any(ways & does.deeds for _, does in self.offer)
        )

    def names_a_tool(self, text: str) -> bool:
        """Whether the text has a word from the name of a tool that may change something."""
        return not self._tool_words.isdisjoint(
            word[:5].removesuffix("s") for word in _WORD.findall(text.lower())
        )

    @cached_property
    def _tool_words(self) -> set[str]:
        words = (word for call, _ in self.offer for word in name_words(call.name))
        return {word[:5].removesuffix("s") for word in words if len(word) > 2 and word not in LINKS}

    @cached_property
    def offer(self) -> list[tuple[ToolCall, Effect]]:
        """A bare call to each tool on offer that may change something."""
        found = []
        for tool in self._activity.tools.values():
            call = ToolCall.model_construct(name=tool.name)
            if runs_commands(tool.name):
                found.append((call, Effect(None, BY_COMMAND | {"install"}, True)))
            elif (does := effect(call, tool, self._activity.writes)).changes is not False:
                found.append((call, does))
        return found
