import base64
import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from sidecar.errors import InputError
from sidecar.ingest import cloudevents
from sidecar.ingest.records import decoder
from sidecar.ingest.settings import IngestSettings, InputTopic

STRUCTURED = [("Content-Type", b"application/cloudevents+json; charset=UTF-8")]
ENVELOPE = {
    "specversion": "1.0",
    "id": "ce-1",
    "source": "/shop",
    "type": "reply",
    "time": "2025-03-01T10:00:00Z",
}
BINARY = [(f"ce_{name}", value.encode()) for name, value in ENVELOPE.items()]
DATA = {"output": "Hello", "sources": ["Facts."]}


def decode(value, headers=(), **topic):
    data = value if isinstance(value, bytes) else json.dumps(value).encode()
    return decoder(InputTopic(name="t", **topic), IngestSettings(max_record_bytes=10_000))(data, headers)


@pytest.mark.parametrize(
    ("value", "output"),
    [
        (b'{"output": "a"}', "a"),
        (b'\xef\xbb\xbf{"output": "a"}', "a"),
        (rb'{"output": "a\ud83d"}', "a\ufffd"),
    ],
)
def test_plain_json_is_read_whatever_its_headers(value, output):
    assert decode(value, [("x", b"\xc3\x28"), ("content-type", None)]).output == output


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        (b"secret", "not valid JSON"),
        (b"\xffsecret", "not UTF-8"),
        (["secret"], "not a JSON object"),
        ({"input": "secret"}, "output: required"),
        ({"output": "a", "attempt": "secret"}, "attempt: "),
        ({"output": "secret" * 2000}, "ingest.max_record_bytes"),
        (b"\0\0\0\0\1secret", "set the topic's format"),
    ],
)
def test_a_reason_names_the_field_and_quotes_nothing(value, reason):
    with pytest.raises(InputError, match=reason) as raised:
        decode(value)
    assert "secret" not in str(raised.value)


def test_fields_map_the_users_json_and_the_rest_keep_their_names():
    record = {
        "id": 9,
        "reply": {"text": "Hello"},
        "docs": [{"body": "A"}, {"body": "B"}],
        "bot": {"name": "x"},
    }
    event = decode(
        record, fields={"output": "reply.text", "sources": "docs[].body", "metadata": "{b: bot.name}"}
    )
    assert (event.id, event.output, event.sources, event.metadata) == ("9", "Hello", ["A", "B"], {"b": "x"})


def test_a_failing_expression_names_its_field_and_quotes_nothing():
    with pytest.raises(InputError, match=r"^fields\.output: [a-z ]+$"):
        decode({"parts": "SECRET"}, fields={"output": "join('', parts)"})


@pytest.mark.parametrize("fields", [{"output": "a..b"}, {"output": "jion('', a)"}, {"answer": "a"}])
def test_a_wrong_mapping_is_refused_at_start(fields):
    with pytest.raises(ValidationError):
        InputTopic(name="t", fields=fields)


@pytest.mark.parametrize(
    ("value", "headers"),
    [
        (DATA, BINARY),
        ({**ENVELOPE, "data": DATA}, STRUCTURED),
        ({**ENVELOPE, "data": DATA}, []),
        ({**ENVELOPE, "data": json.dumps(DATA)}, STRUCTURED),
        ({**ENVELOPE, "data_base64": base64.b64encode(json.dumps(DATA).encode()).decode()}, STRUCTURED),
    ],
)
@pytest.mark.parametrize("topic", [{}, {"format": "cloudevents"}, {"fields": {"output": "output"}}])
def test_cloudevents_in_every_mode_give_one_event(value, headers, topic):
    event = decode(value, headers, **topic)
    assert (event.id, event.output, event.sources) == ("ce-1", "Hello", ["Facts."])
    assert (event.time.year, event.metadata) == (2025, {"ce_source": "/shop", "ce_type": "reply"})


def test_text_data_is_the_output_and_the_datas_own_id_wins():
    assert decode(b"{not json", [*BINARY, ("content-type", b"text/plain")]).output == "{not json"
    assert decode({"id": "mine", **DATA}, BINARY).id == "mine"


@pytest.mark.parametrize("mode", ["binary", "structured"])
def test_what_is_wrapped_as_a_cloudevent_reads_back(mode):
    plain = json.dumps(DATA).encode()
    value, headers = cloudevents.wrap(plain, mode, id="v1", kind="verdict", time=datetime.now(UTC))
    assert json.loads(cloudevents.unwrap(value, headers)) == DATA
    event = decode(value, headers)
    assert (event.id, event.metadata["ce_type"]) == ("v1", "verdict-sidecar.verdict.v1")


@pytest.mark.parametrize(
    ("value", "headers"),
    [(b'\0\0\0\0\7{"output": "a"}', []), (b'{"output": "a"}', [("__value_schema_id", b"\1" + b"g" * 16)])],
)
def test_json_schema_records_are_read_with_either_framing(value, headers):
    assert decode(value, headers, format="json_schema").output == "a"


NAMES = st.sampled_from(["output", "data", "data_base64", "specversion", "id", "time", "metadata", "sources"])
VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner),
    max_leaves=8,
)


@given(
    VALUES | st.binary(), st.sampled_from([[], BINARY, STRUCTURED]), st.sampled_from(["json", "json_schema"])
)
def test_any_record_is_an_event_or_an_input_error(value, headers, format):
    try:
        event = decode(value, headers, format=format)
    except InputError:
        return
    assert event.to_bytes()
