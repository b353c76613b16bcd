"""Judges and stages as a command line gives them: --judge, --base-url, --api-key-env and --set."""

import json
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import typer
import yaml
from pydantic import BaseModel, ValidationError

from sidecar.budget.account import EventBudget
from sidecar.chain.groups import Preset
from sidecar.chain.registry import stage_class
from sidecar.chain.stage import Stage
from sidecar.cli.terminal import printable
from sidecar.config.file import parse
from sidecar.errors import ConfigError
from sidecar.events.wire import explain
from sidecar.judge.choice import judges_from
from sidecar.judge.settings import JudgeSettings

JudgeOption = Annotated[
    list[str] | None,
    typer.Option(
        "--judge",
        metavar="MODEL",
        help="provider/model, or a judge of the config. Repeat it for several. "
        "By default the config's judges, or a model of the provider whose key is set.",
    ),
]
BaseUrlOption = Annotated[
    str | None, typer.Option("--base-url", metavar="URL", help="An OpenAI-compatible server for --judge.")
]
KeyEnvOption = Annotated[
    str | None, typer.Option("--api-key-env", metavar="NAME", help="The variable that holds the judge's key.")
]
SetOption = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="STAGE.OPTION=VALUE",
        help="Sets an option of a stage, or with `judge.` or `budget.`, of the judges or the budget.",
    ),
]

_SEVERAL = ("list_type", "tuple_type", "set_type", "frozen_set_type")


def chosen(
    models: Sequence[str] | None,
    base_url: str | None = None,
    api_key_env: str | None = None,
    configured: Mapping[str, JudgeSettings] | None = None,
    *,
    default: bool = True,
) -> dict[str, JudgeSettings]:
    """The judges named; or else the config's; or else, with `default`, one for the key that is set."""
    configured = configured or {}
    if models:
        new = [model for model in models if model not in configured]
        given = judges_from(new, base_url, api_key_env, default=False)
        return {model: given.get(model) or configured[model] for model in models}
    judges = judges_from([], base_url, api_key_env, default and not configured)
    for model in judges:
        typer.echo(f"Judge: {printable(model)}, since its key is set. Choose another with --judge.", err=True)
    return judges or dict(configured)


class Overrides:
    """What --set says. Apply it to stages, judges and budget, and then call `finish`."""

    def __init__(self, assignments: Sequence[str] | None) -> None:
        self._options: dict[str, dict[str, Any]] = {}
        self._targets: list[str] = []
        for assignment in assignments or ():
            place, equals, value = assignment.partition("=")
            target, _, option = place.strip().rpartition(".")
            if not (equals and target and option):
                raise ConfigError("--set takes STAGE.OPTION=VALUE, such as confidence.threshold=0.7.")
            self._options.setdefault(target, {})[option.replace("-", "_")] = _value(option, value)

    def stages(self, specs: Sequence[Stage | str], judges: Sequence[str] = ()) -> list[Stage]:
        """A stage that can take several judges, and names none, gets all of `judges`."""
        return [stage for spec in specs for stage in self._stage(spec, judges)]

    def judges(self, judges: Mapping[str, JudgeSettings]) -> dict[str, JudgeSettings]:
        return {name: self._apply("judge", JudgeSettings, _given(judge)) for name, judge in judges.items()}

    def budget(self, budget: EventBudget | None = None) -> EventBudget:
        changed: EventBudget = self._apply("budget", EventBudget, _given(budget) if budget else {})
        return changed

    def finish(self) -> None:
        """An option that applied to nothing would leave the user believing in a check that was not made."""
        for target in self._options.keys() - set(self._targets):
            known = ", ".join(dict.fromkeys(self._targets))
            raise ConfigError(f"--set {target}: nothing of that name is in use. There is: {known}.")

    def _stage(self, spec: Stage | str, judges: Sequence[str]) -> list[Stage]:
        try:
            kind = stage_class(spec) if isinstance(spec, str) else type(spec)
        except ValueError as error:
            raise ConfigError(f"--stage: {error}") from None
        label, given = (spec, {}) if isinstance(spec, str) else (spec.label, _given(spec))
        if "stages" in given:
            given["stages"] = self.stages(given["stages"], judges)
        if "judges" in kind.model_fields and len(judges) > 1:
            given.setdefault("judges", list(judges))
        stage: Stage = self._apply(label, kind, given)
        if isinstance(stage, Preset):
            before = len(self._targets)
            members = self.stages(stage.nested(), judges)
            if self._options.keys() & self._targets[before:]:
                return members
        return [stage]

    def _apply(self, target: str, kind: type[BaseModel], given: dict[str, Any]) -> Any:
        self._targets.append(target)
        options = given | self._options.get(target, {})
        while True:
            try:
                return kind.model_validate(options)
            except ValidationError as error:
                faults = error.errors()
                lists = [
                    str(fault["loc"][0]) for fault in faults if fault["type"] in _SEVERAL and fault["loc"]
                ]
                name = next((name for name in lists if isinstance(options.get(name), str)), None)
                if name is None:
                    hint = "" if target in self._options else f" Give it with --set {target}.OPTION=VALUE."
                    raise ConfigError(f"{target}: {explain(error).rstrip('.')}.{hint}") from None
                options[name] = [item.strip() for item in options[name].split(",")]


def _given(options: BaseModel) -> dict[str, Any]:
    fields = type(options).model_fields
    return {fields[name].alias or name: getattr(options, name) for name in options.model_fields_set}


def _value(option: str, text: str) -> Any:
    """Only a list or a mapping is parsed. The option's type reads the rest, so a pattern stays as typed."""
    if text == "null":
        return None
    try:
        # `[a-z]` is a pattern, and would be a list in YAML.
        read = json.loads if option in ("matches", "forbids") else parse
        value = read(text) if text[:1] + text[-1:] in ("[]", "{}") else text
    except (yaml.YAMLError, ValueError, RecursionError):
        return text
    return text if read is json.loads and not all(isinstance(item, str) for item in value) else value
