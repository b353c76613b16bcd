"""Chat products keep edits and regenerated replies as a tree. The user sees one branch."""

from collections.abc import Mapping
from typing import Any


def branch(parents: Mapping[str, Any], leaf: Any) -> list[str]:
    """The nodes from the root down to `leaf`. A loop or a missing parent ends the walk."""
    path: dict[str, None] = {}
    while isinstance(leaf, str) and leaf in parents and leaf not in path:
        path[leaf] = None
        leaf = parents[leaf]
    return list(reversed(path))
