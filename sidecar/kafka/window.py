"""Which offsets of a partition are finished, when records finish out of order."""

import json
from collections import deque
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import NamedTuple

# A broker refuses more than `offset.metadata.max.bytes`, which is 4,096 by default.
MAX_METADATA = 4000


class Commit(NamedTuple):
    """A partition's committed offset.

    `metadata` lists the lengths of alternate unfinished and finished runs, starting at `offset`, and has the
    id of the topic that these offsets belong to.
    """

    offset: int
    metadata: str
    whole: bool = True
    """False when finished runs were left out for lack of room. A restart would repeat those."""

    @property
    def topic_id(self) -> str:
        """Empty if the broker has no such ids, or another program made the commit."""
        try:
            return str(json.loads(self.metadata)["topic"])
        except (ValueError, TypeError, KeyError):
            return ""


def made_anew(known_id: str, topic_id: str) -> bool:
    """A copy of a topic on another cluster has another id too, but is given offsets that fit it."""
    (known_cluster, _, known), (cluster, _, topic) = known_id.rpartition("/"), topic_id.rpartition("/")
    return bool(known and topic) and known_cluster == cluster and known != topic


class Window:
    """The records of one partition that are read and not yet finished, and the commit that describes them."""

    def __init__(self, committed: Commit | None = None, topic_id: str = "") -> None:
        self.topic_id = topic_id
        self._next = committed.offset if committed else 0
        self._open: dict[int, None] = {}
        self._inherited = deque(_finished_runs(committed)) if committed else deque[tuple[int, int]]()

    def __len__(self) -> int:
        return len(self._open)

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
        while (
            len(metadata := json.dumps({"v": 1, "runs": runs, **topic}, separators=(",", ":"))) > MAX_METADATA
        ):
            runs, whole = runs[: int(len(runs) * 0.45) * 2], False
        return Commit(edges[0], metadata if runs or topic else "", whole)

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


def _finished_runs(committed: Commit) -> list[tuple[int, int]]:
    """Metadata that another program wrote says nothing, so its records are read again."""
    try:
        stored = json.loads(committed.metadata)
        runs = stored["runs"] if stored["v"] == 1 else []
        if not all(type(run) is int and run > 0 for run in runs):
            return []
    except (ValueError, TypeError, KeyError):
        return []
    edge, finished = committed.offset, []
    for unfinished, done in zip(runs[::2], runs[1::2], strict=False):
        finished.append((edge + unfinished, edge + unfinished + done))
        edge += unfinished + done
    return finished
