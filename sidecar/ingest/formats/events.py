"""Our own events."""

from typing import Any

from sidecar.ingest.formats.reader import Reader, Turn
from sidecar.ingest.values import to_event


class Events(Reader):
    @staticmethod
    def recognises(row: dict[str, Any]) -> bool:
        if row.get("output") is None and row.get("messages"):
            return False
        return "output" in row or "candidates" in row or ("tool_calls" in row and "role" not in row)

    def take(self, row: dict[str, Any]) -> None:
        fields = row if row.get("time") is None else {**row, "time": self.time(row["time"])}
        event = to_event(fields)
        if not event.id:
            event.id = f"row-{self.position}"
        self.turns.append(Turn(event, row, self.place))
