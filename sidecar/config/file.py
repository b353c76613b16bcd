"""Reads the config from a YAML file and the environment."""

import json
import os
import re
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from sidecar.config.settings import Config
from sidecar.errors import ConfigError
from sidecar.events.wire import explain

PREFIX = "SIDECAR_"
MAX_BYTES = 2**20

_CURLY = re.compile("[\u201c\u201e].*[\u201c\u201d]|\u2018.*\u2019")
# YAML would read the key and its value as one piece of text.
_GLUED = re.compile(rb"^[ -]{0,200}\w+:\xc2\xa0", re.MULTILINE)
_WHOLE = "-?(?:0|[1-9][0-9]*(?:_[0-9]{3})*)"
# All else is text: YAML 1.1 reads the tenant 0123 as 83, 12:30 as 750 and the region NO as false, and drops a
# phone's `+`. Fields that are flags still take `off` and `no`.
_NOT_TEXT = {
    "null": "~|null|Null|NULL|",
    "bool": "true|True|TRUE|false|False|FALSE",
    "int": _WHOLE,
    "float": rf"(?:{_WHOLE}(?:\.[0-9]*)?|-?\.[0-9]+)(?:[eE][-+]?[0-9]{{1,2}})?",
    "merge": "<<",
}

ConfigSource = Config | Mapping[str, Any] | str | os.PathLike[str] | None


def load(source: ConfigSource = None, overrides: Mapping[str, Any] | None = None) -> Config:
    """The environment wins over `source`, and `overrides` over both. A `Config` is taken as it is."""
    if isinstance(source, Config):
        return source
    given = _read(Path(source)) if isinstance(source, str | os.PathLike) else source or {}
    environment = _environment()
    try:
        return Config.model_validate(_merged(_merged(given, environment), overrides or {}))
    except ValidationError as error:
        section = next(iter(error.errors()[0]["loc"]), None)
        places = [str(source)] if isinstance(source, str | os.PathLike) else []
        if section in environment:
            places.append(f"{PREFIX}{str(section).upper()}*")
        raise ConfigError(f"{' or '.join(places) or 'config'}: {explain(error)}") from None


class _Loader(yaml.SafeLoader):
    """Plain YAML keeps only the last of two equal keys, which would drop a chain or a budget unseen."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"{key.value!r} is given twice", problem_mark=key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)

    def construct_scalar(self, node: yaml.ScalarNode | yaml.MappingNode) -> Any:
        """Pasted from a document, these would be part of the value, and a `match` would fit nothing."""
        if isinstance(node, yaml.ScalarNode) and not node.style and _CURLY.fullmatch(node.value):
            raise yaml.MarkedYAMLError(problem="use straight quotes, not curly", problem_mark=node.start_mark)
        return super().construct_scalar(node)


_Loader.yaml_implicit_resolvers = {
    None: [(f"tag:yaml.org,2002:{kind}", re.compile(rf"(?:{form})\Z")) for kind, form in _NOT_TEXT.items()]
}


def parse(document: bytes | str) -> Any:
    return yaml.load(document, _Loader)


def _read(path: Path) -> Mapping[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise ConfigError(f"{path}: a config can be at most 1 MB.")
        if glued := _GLUED.search(data):
            line = data.count(b"\n", 0, glued.end()) + 1
            raise ConfigError(f"{path}, line {line}: no-break spaces cannot follow a key; use plain ones.")
        document = parse(data)
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        # The error's own text quotes the line, which may hold a password.
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ConfigError(f"{path}, line {line}: {error.problem}{_hint(error, data)}.") from None
    except yaml.YAMLError:
        raise ConfigError(f"{path}: not UTF-8 text; save it as UTF-8.") from None
    except ValueError:
        raise ConfigError(f"{path}: holds a number that cannot be read.") from None
    except RecursionError:
        raise ConfigError(f"{path}: nested too deeply.") from None
    if not isinstance(document, dict | None):
        raise ConfigError(f"{path}: expected sections such as `kafka:` and `chains:` at the top.")
    if document and document.get("audit", True) is None:
        # A bare `audit:` asks for the role, with its defaults.
        document["audit"] = {}
    return document or {}


def _hint(error: yaml.MarkedYAMLError, data: bytes) -> str:
    if "'\\t'" in str(error.problem):
        return "; indent with spaces, not tabs"
    if "alias" in f"{error.context} {error.problem}":
        return "; put quotes around a value that begins with *"
    return "; the file has no-break spaces, which YAML takes for text" if "\xa0".encode() in data else ""


def _environment() -> dict[str, Any]:
    """Variables that name no section are not ours: Kubernetes sets SIDECAR_PORT for a Service called sidecar."""
    if not any(name.upper().startswith(PREFIX) for name in os.environ):
        return {}
    from pydantic_settings import EnvSettingsSource

    class Source(EnvSettingsSource):
        def decode_complex_value(self, field_name: str, field: Any, value: Any) -> Any:
            """A list or a section is JSON, but some take a bare word too, as `topics.input` does."""
            try:
                return json.loads(value)
            except ValueError:
                return value

    return Source(Config, env_prefix=PREFIX, env_nested_delimiter="__")()  # type: ignore[arg-type]


def _merged(base: Any, over: Any) -> Any:
    if not (isinstance(base, Mapping) and isinstance(over, Mapping)):
        return over
    # Variable names have no case, so `SIDECAR_JUDGES__FAST__MODEL` must find a judge named `Fast`.
    spelled = {str(key).lower(): key for key in base}
    merged = dict(base)
    for name, value in over.items():
        key = name if name in base else spelled.get(name, name)
        merged[key] = _merged(base.get(key), value)
    return merged
