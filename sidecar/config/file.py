"""Reads the config from a YAML file and the environment."""

import json
import os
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

ConfigSource = Config | Mapping[str, Any] | str | os.PathLike[str] | None


def load(source: ConfigSource = None, overrides: Mapping[str, Any] | None = None) -> Config:
    """The environment wins over `source`, and `overrides` over both. A `Config` is taken as it is."""
    if isinstance(source, Config):
        return source
    is_file = isinstance(source, str | os.PathLike)
    given = _read(Path(source)) if isinstance(source, str | os.PathLike) else source or {}
    environment = _environment()
    try:
        return Config.model_validate(_merged(_merged(given, environment), overrides or {}))
    except ValidationError as error:
        section = next(iter(error.errors()[0]["loc"]), None)
        places = [str(source)] * is_file + [f"{PREFIX}{str(section).upper()}*"] * (section in environment)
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


# As in YAML 1.2: `off` and `no` are words, and a date or `12:30` is text. Fields that are flags still take them.
_Loader.yaml_implicit_resolvers = {
    first: [
        (tag, pattern)
        for tag, pattern in resolvers
        if not tag.endswith("timestamp") and not (tag.endswith("bool") and first not in "tTfF")
    ]
    for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
}


def _read(path: Path) -> Mapping[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise ConfigError(f"{path}: a config can be at most 1 MB.")
        document = yaml.load(data, _Loader)
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        # The error's own text quotes the line, which may hold a password.
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = "; indent with spaces, not tabs" if "'\\t'" in str(error.problem) else ""
        raise ConfigError(f"{path}, line {line}: {error.problem}{hint}.") from None
    except yaml.YAMLError:
        raise ConfigError(f"{path}: not UTF-8 text; save it as UTF-8.") from None
    except RecursionError:
        raise ConfigError(f"{path}: nested too deeply.") from None
    if not isinstance(document, dict | None):
        raise ConfigError(f"{path}: expected sections such as `kafka:` and `chains:` at the top.")
    if document and document.get("audit", True) is None:
        # A bare `audit:` asks for the role, with its defaults.
        document["audit"] = {}
    return document or {}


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
