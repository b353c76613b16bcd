"""What one check found."""

from typing import Literal, NamedTuple


class Check(NamedTuple):
    status: Literal["ok", "warning", "problem"]
    part: str
    message: str
