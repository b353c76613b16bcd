"""Which result answers which call."""

from collections import defaultdict, deque
from collections.abc import Sequence

from sidecar.events.dialects.said import Call, Result, Said


def paired(messages: Sequence[Said]) -> list[tuple[Call, Result | None, int]]:
    """Each call in order, with its result and the index of its message.

    A result goes to the call with its id. Where either has none, it goes to the oldest call that is open since
    the user last spoke, of the tool that it names if it names one.
    """
    calls: list[tuple[Call, int]] = []
    results: dict[int, Result] = {}
    by_id: dict[str, deque[int]] = {}
    # Keyed by the tool's name, or None for any tool, and by whether only calls without an id will do.
    waiting: defaultdict[tuple[str | None, bool], deque[int]] = defaultdict(deque)
    for position, said in enumerate(messages):
        # Some providers number each reply's calls from 0 again, so an id stands for its latest calls.
        by_id.update((call.id, deque()) for call in said.calls if call.id)
        for call in said.calls:
            if call.id:
                by_id[call.id].append(len(calls))
            for name in (call.name, None):
                for anonymous in {False, not call.id}:
                    waiting[name, anonymous].append(len(calls))
            calls.append((call, position))
        for result in said.results:
            named = result.name if (result.name, False) in waiting else None
            queue = by_id.get(result.id or "") or waiting[named, bool(result.id)]
            while queue and queue[0] in results:
                queue.popleft()
            if queue:
                results[queue.popleft()] = result
        if said.role == "user" and said.text:
            waiting.clear()
    return [(call, results.get(index), position) for index, (call, position) in enumerate(calls)]
