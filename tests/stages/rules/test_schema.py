import datetime
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from pydantic import BaseModel, ConfigDict, field_validator

from sidecar.errors import CheckError, ConfigError
from sidecar.stages.rules.schema import Schema
from tests.support.keys import openai_key
from tests.support.rules import check

ORDER = {
    "type": "object",
    "required": ["id"],
    "additionalProperties": False,
    "properties": {
        "id": {"type": "integer", "maximum": 99},
        "day": {"type": "string", "format": "date"},
        "tags": {"type": "array", "items": {"enum": ["new", "paid"]}},
    },
}


class Order(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    id: int
    day: datetime.date | None = None
    tags: list[str] = []

    @field_validator("tags")
    @classmethod
    def _known(cls, tags):
        if set(tags) - {"new", "paid"}:
            raise ValueError(f"unknown tags in {tags}")
        return tags


@pytest.mark.parametrize("schema", [ORDER, Order])
@pytest.mark.parametrize("spelled", [lambda value: value, json.dumps])
def test_a_value_and_its_json_text_get_the_same_outcome(schema, spelled):
    stage = Schema(schema=schema)
    assert check(stage, spelled({"id": 1, "day": "2027-01-15"})).outcome == "pass"
    for wrong in ({}, {"id": "zebra"}, {"id": 1, "day": "zebra"}, {"id": 1, "tags": ["zebra"]}, ["zebra"]):
        result = check(stage, spelled(wrong))
        assert result.outcome == "fail"
        assert "zebra" not in result.model_dump_json()


def test_the_reason_tells_the_agent_what_to_fix():
    result = check(Schema(schema=ORDER), {"id": 100, "tags": ["new", "x"]})
    assert [found.path for found in result.findings] == ["/output/id", "/output/tags/1"]
    assert '/id breaks the rule maximum: 99; /tags/1 breaks the rule enum: ["new","paid"]' in result.reason
    assert 'lacks the property "id"' in check(Schema(schema=Order), {}).reason


@pytest.mark.parametrize("schema", [ORDER, Order, {"required": ["id"]}, {"anyOf": [{"required": ["id"]}]}])
@pytest.mark.parametrize(
    "text", ["Sorry.", '{"id": 1', '{"id": NaN}', '{"a": 1}', '"id"', "7", "", "[" * 5000]
)
def test_text_never_passes_for_an_object(schema, text):
    assert check(Schema(schema=schema), text).outcome == "fail"


def test_text_is_taken_as_it_is_where_the_schema_wants_text():
    assert check(Schema(schema={"type": "string"}), '{"a": 1}').outcome == "pass"
    assert check(Schema(schema={"type": ["string", "null"]}), '{"a": 1}').outcome == "pass"
    assert check(Schema(schema={"enum": ["12"]}), "12").outcome == "pass"
    assert check(Schema(schema={"type": "integer"}), "12").outcome == "pass"
    assert check(Schema(schema={"type": "string", "maxLength": 2}), "abc").outcome == "fail"


def test_a_code_fence_is_named_or_accepted():
    text = '```json\n{"id": 1}\n```'
    assert "code fence" in check(Schema(schema=ORDER), text).reason
    assert check(Schema(schema=ORDER, fenced=True), text).outcome == "pass"


def test_models_candidates_and_bare_tool_calls():
    stage = Schema(schema={"required": ["id"], "properties": {"day": {"type": "string"}}})
    assert check(stage, Order(id=1, day=datetime.date(2027, 1, 15))).outcome == "pass"
    assert [found.path for found in check(stage, candidates=[{"id": "a", "output": {}}]).findings] == [
        "/candidates/0/output"
    ]
    assert check(stage, tool_calls=[{"name": "f"}]).outcome == "not_applicable"


def test_a_secret_key_stays_out_of_the_result():
    for schema in ({"additionalProperties": {"type": "string"}}, ORDER, Order):
        result = check(Schema(schema=schema), {"id": 1, openai_key(): 1})
        assert result.outcome == "fail"
        assert openai_key()[-9:] not in result.model_dump_json()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_schema_file_is_read_and_its_content_is_in_the_version(tmp_path, encoding):
    path = tmp_path / "order.json"
    path.write_text(json.dumps(ORDER), encoding)
    stage = Schema(schema=str(path))
    assert check(stage, {}).outcome == "fail"
    assert stage.fingerprint() == ORDER


def test_a_model_is_found_by_import_path():
    assert check(Schema(schema="sidecar.events:Position"), '{"topic": "a"}').outcome == "fail"


@pytest.mark.parametrize(
    "schema", [{"type": "text"}, "missing.json", "no.such:Model", "json:loads", {"pattern": "("}]
)
def test_a_bad_schema_is_an_error_at_start(schema):
    with pytest.raises(ConfigError, match=r"^schema: "):
        Schema(schema=schema).prepare(None)


def test_a_ref_is_never_fetched(tmp_path):
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    (tmp_path / "s.json").write_text("{}")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/s.json"
        for schema in ({"$ref": url}, {"$schema": url}, {"$ref": (tmp_path / "s.json").as_uri()}):
            with pytest.raises(ConfigError):
                Schema(schema=schema).prepare(None)
            with pytest.raises(CheckError):
                check("tools", tool_calls=[{"name": "f"}], tools=[{"name": "f", "parameters": schema}])
        server.shutdown()
    assert asked == []


def test_patterns_may_look_ahead_and_do_not_backtrack_for_ever():
    assert check(Schema(schema={"type": "string", "pattern": "^(?!no)"}), "no").outcome == "fail"
    assert check(Schema(schema={"type": "string", "pattern": "^(a+)+$"}), "a" * 9999 + "!").outcome == "fail"


@pytest.mark.parametrize("combinator", ["anyOf", "oneOf", "allOf"])
def test_a_deep_fault_in_a_recursive_schema_is_reported_and_does_not_hang(combinator):
    forms = [
        {"type": "object", "properties": {"of": {"$ref": "#/$defs/filter"}, "op": {"const": op}}}
        for op in "abc"
    ]
    schema = {"properties": {"where": {"$ref": "#/$defs/filter"}}, "$defs": {"filter": {combinator: forms}}}
    nested = 5
    for _ in range(30):
        nested = {"of": nested, "op": "a"}
    result = check({"schema": {"schema": schema}}, {"where": nested})
    assert result.outcome == "fail"
    assert "/where does not have a form that the schema allows" in result.reason
    offer = [{"name": "find", "parameters": schema}]
    assert check("tools", tool_calls=[{"name": "find", "arguments": {"where": nested}}], tools=offer).findings


def test_a_reference_into_an_alternative_still_decides():
    either = {"anyOf": [{"type": "integer"}, {"type": "null"}]}
    stage = {"schema": {"schema": {"properties": {"a": either, "b": {"$ref": "#/properties/a/anyOf/0"}}}}}
    assert [check(stage, {"b": value}).outcome for value in (1, None)] == ["pass", "fail"]
