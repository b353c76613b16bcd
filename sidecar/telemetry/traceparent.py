"""The W3C `traceparent` header, which records carry on even when tracing is off."""

import re
from collections.abc import Iterable
from typing import NamedTuple, Self

HEADER = "traceparent"

_FORM = re.compile(
    rb"\s*(?!ff)[0-9a-f]{2}-(?!0{32})([0-9a-f]{32})-(?!0{16})([0-9a-f]{16})-([0-9a-f]{2})(?:-|\s*$)"
)


class TraceParent(NamedTuple):
    """The trace and the span that an event came from."""

    trace_id: str
    span_id: str
    flags: str = "01"

    @classmethod
    def of(cls, headers: Iterable[tuple[str, bytes | None]]) -> Self | None:
        """A broken header is as good as none."""
        for name, value in headers:
            if name.lower() == HEADER and (match := _FORM.match(value or b"")):
                return cls(*map(bytes.decode, match.groups()))
        return None

    def header(self) -> tuple[str, bytes]:
        return HEADER, f"00-{self.trace_id}-{self.span_id}-{self.flags}".encode()
