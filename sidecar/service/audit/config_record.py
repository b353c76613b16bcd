"""The audit trail's record of a config: an outline, and a keyed hash of each part, since prompts are text."""

from importlib.metadata import version
from typing import Any

from pydantic import BaseModel, SecretStr
from pydantic_core import to_json

from sidecar.audit.entries import CONFIG
from sidecar.audit.hash_chain import Entry
from sidecar.audit.keys import Key, Keys
from sidecar.audit.lines import MAX_DATA
from sidecar.chain.canonical import canonical
from sidecar.chain.stage import Stage
from sidecar.config import Config

_BY_NAME = ("chains", "judges")


def change(config: Config, keys: Keys, recorded: dict[str, Any] | None) -> Entry | None:
    """None if `recorded`, the last such record, still holds."""
    for detailed in (True, False):
        data: dict[str, Any] = {"version": version("verdict-sidecar"), "key": keys.current.public}
        data["parts"] = _parts(config, keys.current, detailed)
        if recorded and all(recorded.get(name) == value for name, value in data.items()):
            return None
        if recorded and isinstance(before := recorded.get("parts"), dict):
            now = _parts(config, keys.find(recorded.get("key")) or keys.current, detailed)
            data["changed"] = sorted(name for name in {*before, *now} if before.get(name) != now.get(name))
        if len(encoded := to_json(data | _outline(config) if detailed else data)) <= MAX_DATA:
            return CONFIG, encoded
    return CONFIG, to_json({name: value for name, value in data.items() if name != "changed"})


def _parts(config: Config, key: Key, detailed: bool) -> dict[str, str]:
    parts = dict(config)
    if detailed:
        for section in _BY_NAME:
            parts |= {f"{section}.{name}": part for name, part in parts[section].items()}
            # Their order decides which chain matches, and which judge is the default.
            parts[section] = list(parts[section])
    return {
        name: key.text_hash(to_json(canonical(part, _plain, sort_keys=False), serialize_unknown=True))
        for name, part in parts.items()
    }


def _outline(config: Config) -> dict[str, Any]:
    chains = {
        name: {
            "stages": [stage.kind for stage in chain.stages],
            **chain.model_dump(
                include={"sample", "on_fail", "on_uncertain", "on_unverified"}, exclude_none=True
            ),
            **({"shadow": True} if chain.shadow else {}),
        }
        for name, chain in config.chains.items()
    }
    return {"chains": chains, "judges": {name: judge.model for name, judge in config.judges.items()}}


def _plain(value: Any) -> Any:
    """With no secret. A model's own dump would leave out what kind each stage is."""
    if isinstance(value, BaseModel):
        options = {name: getattr(value, name) for name in type(value).model_fields}
        return [value.kind if isinstance(value, Stage) else None, options]
    return None if isinstance(value, SecretStr) else getattr(value, "__qualname__", value)
