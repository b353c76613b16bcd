"""What one check found."""

from typing import Literal, NamedTuple


class Check(NamedTuple):
    """One line of the doctor's report: how a part of the set-up is doing, and what to fix."""

    status: Literal["ok", "warning", "problem"]
    part: str
    message: str
