import json
from datetime import UTC, datetime

import pytest

from sidecar.events.given import as_event
from sidecar.ingest.records import decoder
from sidecar.ingest.settings import IngestSettings, InputTopic

NINE = datetime(2025, 3, 1, 9, tzinfo=UTC)


@pytest.mark.parametrize(
    ("given", "time"),
    [
        ("2025-03-01T10:00+01:00[Europe/Paris]", NINE),
        ("2025-03-01T09:00:00Z[UTC][u-ca=iso8601]", NINE),
        ("Sat, 01 Mar 2025 09:00:00 GMT", NINE),
        ("2025-03-01T10:00[Europe/Paris]", None),
        ("01/03/2025", None),
        ({"seconds": 1}, None),
    ],
)
def test_a_time_never_costs_the_event(given, time):
    fields = {"output": "Hi", "time": given}
    decode = decoder(InputTopic(name="t"), IngestSettings())
    for event in (as_event(fields, {}), decode(json.dumps(fields).encode(), ())):
        assert (event.output, event.time) == ("Hi", time)
        assert event.metadata == ({} if time else {"unreadable_time": True})
