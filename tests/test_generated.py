import json

import jsonschema_rs
import pytest

from scripts.generate import ROOT, files
from sidecar import events
from sidecar.events.drift import Signals

EXAMPLES = sorted((ROOT / "schemas" / "examples").glob("*.json"))


def test_generated_files_are_current():
    stale = [path for path, text in files().items() if (ROOT / path).read_text(encoding="utf-8") != text]
    assert not stale, "run `make generate`"


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_each_example_fits_its_schema(example):
    schema = json.loads((ROOT / "schemas" / example.name).read_text())
    assert jsonschema_rs.is_valid(schema, json.loads(example.read_text()))


def without_empty_sources(fields):
    is_event = "candidates" in fields
    return {
        name: value for name, value in fields.items() if not (is_event and (name, value) == ("sources", []))
    }


@pytest.mark.parametrize(
    "stored", sorted((ROOT / "tests/fixtures/formats/v1/events").glob("*.json")), ids=lambda path: path.stem
)
def test_version_1_events_open_whole(stored):
    model = Signals if stored.stem == "Signals" else getattr(events, stored.stem)
    # Version 1 wrote an empty list for an event without sources, which now has no such field.
    written = json.loads(stored.read_text(), object_hook=without_empty_sources)
    opened = model.model_validate_json(stored.read_bytes())
    assert opened.model_dump(mode="json", exclude_unset=True) == written
