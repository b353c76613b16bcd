"""Options as plain data that is the same in every process, so that it can be hashed."""

from collections.abc import Callable
from typing import Any

from pydantic import BaseModel


def canonical(value: Any, stand_in: Callable[[Any], Any], *, sort_keys: bool) -> Any:
    """A set becomes a sorted list, and a dict a list of pairs.

    `stand_in` says what counts of each model and each single value. What it gives for a model is walked in turn.
    """

    def walk(value: Any) -> Any:
        if isinstance(value, BaseModel):
            return walk(stand_in(value))
        if isinstance(value, dict):
            pairs = [(str(key), walk(item)) for key, item in value.items()]
            return sorted(pairs, key=lambda pair: pair[0]) if sort_keys else pairs
        if isinstance(value, set | frozenset):
            return sorted(map(str, value))
        if isinstance(value, list | tuple):
            return [walk(item) for item in value]
        return stand_in(value)

    return walk(value)
