"""Stages by name. A stage's module is imported when a chain first names it."""

from collections.abc import Callable
from difflib import get_close_matches
from pkgutil import resolve_name
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, SerializeAsAny, ValidationError

from sidecar.chain.stage import Stage
from sidecar.events.wire import explain

StageT = TypeVar("StageT", bound=Stage)

# Written as entry points are: the stages lie in a layer above this one, which finds them as it does plug-ins.
BUILT_IN = {
    "all": "sidecar.chain.groups:All",
    "cascade": "sidecar.stages.cascade.stage:Cascade",
    "secrets": "sidecar.stages.rules.secrets:Secrets",
    "pii": "sidecar.stages.rules.pii:Pii",
    "schema": "sidecar.stages.rules.schema:Schema",
    "predicate": "sidecar.stages.rules.predicate:Predicate",
    "tools": "sidecar.stages.rules.tools:Tools",
    "actions": "sidecar.stages.rules.actions:Actions",
    "figures": "sidecar.stages.rules.figures:Figures",
    "stuck": "sidecar.stages.rules.stuck:Stuck",
    "similarity": "sidecar.stages.local.similarity:Similarity",
    "entailment": "sidecar.stages.local.entailment:Entailment",
    "confidence": "sidecar.stages.judged.confidence:Confidence",
    "verification": "sidecar.stages.judged.verification:Verification",
    "adversarial": "sidecar.stages.judged.adversarial:Adversarial",
    "self_consistency": "sidecar.stages.judged.self_consistency:SelfConsistency",
    "logprob": "sidecar.stages.judged.logprob:Logprob",
    "grounded": "sidecar.stages.judged.grounded:Grounded",
    "faithful": "sidecar.stages.judged.faithful:Faithful",
    "instructions": "sidecar.stages.judged.instructions:Instructions",
    "resolution": "sidecar.stages.judged.resolution:Resolution",
    "rubric": "sidecar.stages.judged.rubric:Rubric",
    "panel": "sidecar.stages.judged.panel:Panel",
    "jury": "sidecar.stages.judged.jury:Jury",
    "rank": "sidecar.stages.judged.rank:Rank",
    "standard": "sidecar.stages.judged.standard:Standard",
}

_registered: dict[str, type[Stage]] = {}


def register(name: str) -> Callable[[type[StageT]], type[StageT]]:
    """Lets configs and commands name a stage class."""

    def add(stage: type[StageT]) -> type[StageT]:
        if name in BUILT_IN:
            raise ValueError(f"{name!r} is a built-in stage; choose another name")
        stage.kind = name
        _registered[name] = stage
        return stage

    return add


def stage_class(name: str) -> type[Stage]:
    """A built-in stage, a registered one, or one from the entry-point group `sidecar.stages`."""
    if name in BUILT_IN:
        built_in: type[Stage] = resolve_name(BUILT_IN[name])
        return built_in
    if name not in _registered:
        from importlib.metadata import entry_points

        plug_ins = entry_points(group="sidecar.stages")
        if name not in plug_ins.names:
            known = [*BUILT_IN, *_registered, *plug_ins.names]
            nearest = get_close_matches(name, known, n=1, cutoff=0)[0]
            raise ValueError(f"unknown stage {name!r}; did you mean {nearest!r}?")
        register(name)(plug_ins[name].load())
    return _registered[name]


def build(spec: Any) -> Stage:
    """Makes a stage from `name` or `{name: options}`. A list as the options is the stage's `stages`."""
    if isinstance(spec, Stage):
        return spec
    if isinstance(spec, str):
        spec = {spec: None}
    if not isinstance(spec, dict) or len(spec) != 1:
        raise ValueError("a stage is a name, or one name with its options indented beneath it")
    [(name, options)] = spec.items()
    stage = stage_class(str(name))
    if isinstance(options, list):
        options = {"stages": options}
    try:
        return stage.model_validate({} if options is None else options)
    except ValidationError as error:
        raise ValueError(f"in {name}: {explain(error)}") from None


StageSpec = Annotated[SerializeAsAny[Stage], BeforeValidator(build)]
"""The type of a field that holds a stage, given as an object or as in the config."""
