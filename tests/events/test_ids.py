import json

import pytest

from sidecar.events.ids import probable_id


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (json.dumps({"tool_calls": [{"id": "call"}], "input": '{"id": "said"} }', "id": "né"}), "né"),
        ("{'agent': 'a', 'id': 'printed'}", "printed"),
        ('{"id": 42, "output": "cut of', "42"),
        ('{"specversion": "1.0", "id": "envelope", "data": {"id": "inner"}}', "inner"),
        ('{"specversion": "1.0", "id": "envelope", "data": {}}', "envelope"),
        ('{"agent": "support", "metadata": {"id": "other"}}', None),
        ('"' + '\\"' * 1000, None),
    ],
)
def test_only_the_records_own_id_is_taken(text, expected):
    assert probable_id(text) == expected
