"""Our own events."""

from collections.abc import Iterator
from typing import Any

from sidecar.ingest.formats.reader import Reader, Turn
from sidecar.ingest.values import to_event


class Events(Reader):
    """Reads rows that already have the fields of an `AgentOutput`."""

    @staticmethod
    def recognises(row: dict[str, Any]) -> bool:
        if row.get("output") is None and (row.get("messages") or row.get("type") in ("ai", "human")):
            return False
        if row.get("type") == "function_call_output":
            return False
        return "output" in row or "candidates" in row or ("tool_calls" in row and "role" not in row)

    def take(self, row: dict[str, Any]) -> Iterator[Turn] | None:
        self.add(row)
        return None

    def add(self, fields: dict[str, Any]) -> None:
        event = to_event(
            fields if fields.get("time") is None else {**fields, "time": self.time(fields["time"])}
        )
        if not event.id:
            event.id = f"row-{self.position}"
        self.turns.append(Turn(event, self.row, self.place))
