"""Where the personal data that an agent writes came from, and whose it is."""

from collections.abc import Iterator
from functools import cached_property

from sidecar.events import AgentOutput
from sidecar.events.reading import as_text, exchanges, messages
from sidecar.masking.context import label
from sidecar.masking.hits import Hit, compiled
from sidecar.masking.identity import own_details
from sidecar.masking.mentions import Mentions
from sidecar.masking.published import is_organisations, published

# One number, or a list of them under one label.
_NUMBERS = r"""[0-9][0-9-]{6,}+(?:["']?, ?["']?[0-9][0-9-]{6,}+)*+"""
_PHONE_AS_ID = r"(?i)(?:caller|whatsapp|\bwa|phone|sender|contact)[ _-]?id\W*\Z"


class Origins:
    """Answers questions about one event's hits. It reads no more of the event than an answer needs."""

    def __init__(self, event: AgentOutput) -> None:
        self._event = event
        self._history = messages(event)
        self._from_user = Mentions(message.text for message in self._history if message.role == "user")
        self._from_evidence = Mentions(self._earlier_evidence())
        self._results_read = 0
        self._free = Mentions(self._free_to_repeat())

    def may_repeat(self, hit: Hit) -> bool:
        """Whether a contact detail is the user's own, or an organisation's."""
        return is_organisations(hit) or hit in self._from_user or hit in self._free

    def was_given(self, hit: Hit, calls: int) -> bool:
        """Whether the agent had it once the event's first `calls` had answered. `calls` must never go down."""
        if hit in self._from_user or hit in self._from_evidence:
            return True
        for call in self._event.tool_calls[self._results_read : calls]:
            self._from_evidence.add(as_text(call.result))
        self._results_read = calls
        return hit in self._from_evidence

    def is_item_number(self, hit: Hit) -> bool:
        """Whether what looks like a phone is what the evidence calls an id, a part or an order."""
        return hit.kind == "phone" and hit.value in self._item_numbers

    @cached_property
    def _item_numbers(self) -> set[str]:
        items: set[str] = set()
        phones: set[str] = set()
        for text in self._all_evidence():
            for run in compiled(_NUMBERS).finditer(text):
                named = label(text, *run.span())
                if named == "phone" or compiled(_PHONE_AS_ID).search(
                    text, max(0, run.start() - 24), run.start()
                ):
                    phones.update(compiled(r"[0-9]+").findall(run[0].replace("-", "")))
                elif named == "other":
                    items.update(compiled(r"[0-9]+").findall(run[0].replace("-", "")))
        return items - phones

    def _free_to_repeat(self) -> Iterator[str]:
        # A system prompt or a source may hold any customer's record, so not all that is in it is for passing on.
        prompts = [message.text for message in self._history if message.role == "system"]
        yield from own_details(self._history, exchanges(self._event), [*prompts, *self._sources()])
        for text in self._all_evidence():
            yield from published(text)

    def _sources(self) -> list[str]:
        return [source if isinstance(source, str) else source.text for source in self._event.sources]

    def _earlier_evidence(self) -> Iterator[str]:
        """The newest first, since that is where most values come from."""
        yield from (message.text for message in reversed(self._history) if message.role in ("system", "tool"))
        yield from self._sources()

    def _all_evidence(self) -> Iterator[str]:
        yield from self._earlier_evidence()
        yield from (as_text(call.result) for call in self._event.tool_calls)
