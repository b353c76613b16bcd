"""The base of every section of the config."""

from difflib import get_close_matches
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

Share = Annotated[float, Field(ge=0, le=1)]


def is_http_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_host = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return has_host and parts.scheme in ("http", "https") and url.isprintable() and " " not in url


def _base_url(url: str) -> str:
    if not is_http_url(url) or any(mark in url for mark in "@?#"):
        raise ValueError("give an address that begins with https:// or http://, with no password or query")
    return url.rstrip("/")


BaseUrl = Annotated[str, Field(max_length=512), AfterValidator(_base_url)]
"""An address to which paths are added."""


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
