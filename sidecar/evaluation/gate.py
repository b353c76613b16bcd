"""Whether a chain does well enough on labelled rows to be shipped."""

import io
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sidecar.errors import InputError
from sidecar.evaluation.cases import Case, false_alarms, is_right, recall
from sidecar.events import Verdict

# The last bit of a float must not fail a share that equals its limit.
_ROUNDING = 1e-9


class Baseline:
    """The verdicts that an earlier run of `sidecar verify` printed."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._verdicts: list[Verdict] = []
        number = 0
        try:
            content = path.read_bytes()
            # PowerShell's `>` writes UTF-16.
            text = content.decode("utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
            for line in io.StringIO(text, newline=None):
                number += 1
                if line.strip():
                    self._verdicts.append(Verdict.model_validate_json(line))
        except OSError as error:
            raise InputError(f"Cannot read the baseline {path}: {error.strerror}.") from None
        except ValueError:
            raise InputError(
                f"The baseline {path} must hold verdicts, one a line, as `sidecar verify` prints them. "
                f"Line {number or 1} is none."
            ) from None
        if not self._verdicts:
            raise InputError(f"The baseline {path} holds no verdicts.")

    def compare(self, cases: Sequence[Case]) -> "Changes":
        """Rows that share an id are paired in order."""
        earlier = defaultdict[tuple[object, ...], deque[Verdict]](deque)
        for verdict in self._verdicts:
            earlier[_row_of(verdict)].append(verdict)
        changes = Changes([], [])
        for case in cases:
            if not (same := earlier[_row_of(case.verdict)]):
                changes.new += 1
            elif is_right(same.popleft(), case.good) != case.right:
                (changes.better if case.right else changes.worse).append(case)
        if changes.new == len(cases):
            raise InputError(
                f"No labelled row has a verdict in the baseline {self._path}. Rows need an `id`."
            )
        return changes


def _row_of(verdict: Verdict) -> tuple[object, ...]:
    return verdict.tenant, verdict.agent, verdict.event_id, verdict.attempt, verdict.scope


@dataclass
class Changes:
    """The rows that went from right to wrong and back since the baseline, and how many it lacks."""

    worse: list[Case]
    better: list[Case]
    new: int = 0


@dataclass(frozen=True)
class Gate:
    """It goes by the measured shares, so a chain that matches every label passes, however few those are."""

    min_recall: float | None = None
    max_false_alarms: float | None = None
    baseline: Baseline | None = None

    def __bool__(self) -> bool:
        return (self.min_recall, self.max_false_alarms, self.baseline) != (None, None, None)

    def objections(self, cases: Sequence[Case]) -> list[str]:
        """A sentence for each condition that is not met."""
        found = []
        if (least := self.min_recall) is not None:
            if (value := recall(cases).value) is None:
                found.append("No row is labelled bad, so recall is unknown.")
            elif value < least - _ROUNDING:
                found.append(f"Recall is {value:.2%}, under {percent(least)}.")
        if (most := self.max_false_alarms) is not None:
            if (value := false_alarms(cases).value) is None:
                found.append("No row is labelled good, so false alarms are unknown.")
            elif value > most + _ROUNDING:
                found.append(f"False alarms are {value:.2%}, over {percent(most)}.")
        if self.baseline and (worse := self.baseline.compare(cases).worse):
            found.append(f"Rows that the baseline had right are now wrong: {len(worse):,}.")
        return found

    def doubts(self, cases: Sequence[Case]) -> list[str]:
        """The conditions that these labels are too few to settle, either way."""
        limits = {"recall": (recall, self.min_recall), "false alarms": (false_alarms, self.max_false_alarms)}
        found = []
        for name, (measure, limit) in limits.items():
            low, high = measure(cases).interval()
            if limit is not None and low < limit < high:
                found.append(
                    f"There are too few labels to be sure which side of {percent(limit)} {name} will be."
                )
        return found


def percent(share: float) -> str:
    return f"{100 * share:g}%"
