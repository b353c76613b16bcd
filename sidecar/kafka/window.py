"""Which offsets of a partition are finished, when records finish out of order."""

import json
from bisect import bisect_right
from collections import deque
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from sidecar.kafka.deferred import Deferral, Deferred, Recovery, offset_and_part

# A broker refuses more than `offset.metadata.max.bytes`, which is 4,096 by default. This is for the runs and
# the topic's id, and leaves room for the other fields.
MAX_METADATA = 3950


class History(NamedTuple):
    """The records that were old when the group first started: below the offset `end`, and timed `before` this."""

    end: int
    before: int


class Commit(NamedTuple):
    """A partition's committed offset.

    `metadata` lists the lengths of alternate unfinished and finished runs, starting at `offset`, and has the
    id of the topic that these offsets belong to. While work is deferred it has version 2: the runs then start at
    `next`, and neither what is before that nor a finished run is finished where the log of deferred work names it.
    """

    offset: int
    metadata: str
    whole: bool = True
    """False when finished runs were left out for lack of room. A restart would repeat those."""

    @property
    def topic_id(self) -> str:
        """Empty if the broker has no such ids, or another program made the commit."""
        return str(self.fields.get("topic", ""))

    @property
    def deferred_since(self) -> int | None:
        """The time of the note from which on the log of deferred work is needed, if any is deferred."""
        fields = self.fields
        numbers = fields.get("next"), fields.get("deferred"), fields.get("count")
        return fields["deferred"] if fields.get("v") == 2 and _counts(numbers) else None

    def unfinished_before(self, end: int) -> int:
        """The partition's lag, without the finished records that Kafka's own would count."""
        if self.deferred_since is None:
            return Window(self).unfinished_before(end)
        window = Window(self, recovery=Recovery("", 0))
        return window.unfinished_before(end) + int(self.fields["count"])

    @property
    def history(self) -> History | None:
        stored = self.fields.get("history")
        return History(*stored) if isinstance(stored, list) and len(stored) == 2 and _counts(stored) else None

    @property
    def fields(self) -> dict[str, Any]:
        try:
            fields = json.loads(self.metadata)
        except (ValueError, TypeError):
            return {}
        return fields if isinstance(fields, dict) else {}


def made_anew(known_id: str, topic_id: str) -> bool:
    """A copy of a topic on another cluster has another id too, but is given offsets that fit it."""
    (known_cluster, _, known), (cluster, _, topic) = known_id.rpartition("/"), topic_id.rpartition("/")
    return bool(known and topic) and known_cluster == cluster and known != topic


class Window:
    """The records of one partition that are read and not yet finished, and the commit that describes them."""

    def __init__(
        self, committed: Commit | None = None, topic_id: str = "", recovery: Recovery | None = None
    ) -> None:
        """Without `recovery`, a commit with deferred work says nothing, and all from its offset on comes again."""
        self.topic_id = topic_id
        self.history = committed.history if committed else None
        self.deferred = Deferred()
        self._next = committed.offset if committed else 0
        self._open: dict[int, None] = {}
        self._inherited = deque[tuple[int, int]]()
        self._deferrals: list[Deferral] = []
        if committed and recovery:
            self._recover(committed, recovery)
        elif committed and committed.fields.get("v") == 1:
            self._inherited += _finished_runs(committed.offset, committed.fields.get("runs"))

    def __len__(self) -> int:
        return len(self._open) + len(self.deferred)

    @property
    def open(self) -> int:
        """The unfinished records that the commit itself has to describe."""
        return len(self._open)

    def is_history(self, offset: int, timestamp: int) -> bool:
        return self.history is not None and offset < self.history.end and 0 < timestamp < self.history.before

    def take_inherited(self) -> list[Deferral]:
        """The work that earlier owners deferred."""
        deferrals, self._deferrals = self._deferrals, []
        return deferrals

    def _recover(self, committed: Commit, recovery: Recovery) -> None:
        """The log may be ahead of the commit. What the commit leaves unfinished comes again anyway."""
        self._next = committed.fields["next"]
        self._inherited += _finished_runs(self._next, committed.fields.get("runs"))
        edges = [0, self._next, *(edge for run in self._inherited for edge in run)]
        for deferral, noted in recovery.left():
            offset = offset_and_part(deferral.place)[0]
            if offset >= committed.offset and bisect_right(edges, offset) % 2:
                self.deferred.add(deferral.place, noted)
                self._deferrals.append(deferral)

    @property
    def next_offset(self) -> int:
        return self._next

    @property
    def finished_until(self) -> int:
        """No record from this offset on has been finished, by us or by an earlier owner."""
        return max(self._inherited[-1][1], self._next) if self._inherited else self._next

    def admit(self, offset: int) -> bool:
        """Call it in offset order. False for a record that an earlier owner finished."""
        if offset < self._next:
            # The log was cut back or made anew, so these offsets now hold other records.
            self._inherited.clear()
        self._next = offset + 1
        while self._inherited:
            start, end = self._inherited[0]
            if offset < start:
                break
            if offset < end:
                return False
            self._inherited.popleft()
        self._open[offset] = None
        return True

    def put_back(self, offset: int) -> None:
        """Undoes the last `admit`."""
        del self._open[offset]
        self._next = offset

    def pass_over(self, position: int) -> None:
        """Offsets before `position` that were never admitted hold no record, only transaction markers."""
        self._next = max(self._next, position)

    def unfinished_before(self, offset: int) -> int:
        """How many offsets below `offset` neither we have read nor an earlier owner has finished."""
        finished = sum(max(min(end, offset) - max(start, self._next), 0) for start, end in self._inherited)
        return max(offset - self._next - finished, 0)

    def finish(self, offset: int) -> None:
        self._open.pop(offset, None)

    def leading(self, finished: Collection[int]) -> set[int]:
        """Those of `finished` that have no unfinished record before them."""
        found = set()
        for offset in self._open:
            if offset not in finished:
                break
            found.add(offset)
        return found

    def commit(self, also_finished: Collection[int] = ()) -> Commit:
        edges: list[int] = []
        for start, end in self._unfinished(also_finished):
            if edges and edges[-1] == start:
                edges[-1] = end
            else:
                edges += (start, end)
        # The last unfinished run is all that is yet to come, and has no end.
        runs = [after - before for before, after in pairwise(edges[:-1])]
        whole, topic = True, {"topic": self.topic_id} if self.topic_id else {}
        while len(_json({"v": 1, "runs": runs, **topic})) > MAX_METADATA:
            runs, whole = runs[: int(len(runs) * 0.45) * 2], False
        offset, fields = edges[0], dict[str, Any](v=1, runs=runs, **topic)
        if self.deferred:
            offset = min(offset, self.deferred.first_offset)
            fields |= {"v": 2, "next": edges[0], "deferred": self.deferred.since, "count": len(self.deferred)}
        if self.history and offset < self.history.end:
            fields["history"] = self.history
        return Commit(offset, _json(fields) if runs or len(fields) > 2 else "", whole)

    def _unfinished(self, also_finished: Collection[int]) -> Iterator[tuple[int, int]]:
        for offset in sorted(offset for offset in self._open if offset not in also_finished):
            if offset < self._next:
                yield offset, offset + 1
        unseen = self._next
        for start, end in self._inherited:
            if unseen < start:
                yield unseen, start
            unseen = max(unseen, end)
        yield unseen, unseen + 1


def _json(fields: dict[str, Any]) -> str:
    return json.dumps(fields, separators=(",", ":"))


def _counts(values: Collection[Any]) -> bool:
    return all(type(value) is int and value >= 0 for value in values)


def _finished_runs(edge: int, runs: Any) -> list[tuple[int, int]]:
    """Metadata that another program wrote says nothing, so its records are read again."""
    if not (isinstance(runs, list) and _counts(runs) and all(runs)):
        return []
    finished = []
    for unfinished, done in zip(runs[::2], runs[1::2], strict=False):
        finished.append((edge + unfinished, edge + unfinished + done))
        edge += unfinished + done
    return finished
