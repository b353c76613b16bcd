"""The base of every section of the config."""

from difflib import get_close_matches
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, model_validator

Share = Annotated[float, Field(ge=0, le=1)]


class Options(BaseModel):
    """Refuses unknown keys. A field's docstring becomes its entry in the schema and the reference."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        use_attribute_docstrings=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        hide_input_in_errors=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _has_only_known_keys(cls, given: Any) -> Any:
        if isinstance(given, dict):
            known = [field.alias or name for name, field in cls.model_fields.items()]
            for key in given:
                if key not in known and key not in cls.model_fields:
                    nearest = get_close_matches(str(key), known, n=1, cutoff=0)
                    raise ValueError(
                        f"unknown key {key!r}" + "".join(f"; did you mean {name!r}?" for name in nearest)
                    )
        return given
