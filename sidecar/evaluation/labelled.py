"""Gathers a file's labelled rows as their verdicts come."""

from collections.abc import Iterator
from typing import Any

from sidecar.errors import InputError
from sidecar.evaluation.cases import Case
from sidecar.evaluation.labels import Scoreboard, is_good
from sidecar.evaluation.thresholds import Scored, Tunable, tunables
from sidecar.events import AgentOutput, Verdict
from sidecar.ingest.files import Turn
from sidecar.verifier import Verifier


class Labelled:
    """`field` is where a row has its label."""

    def __init__(self, verifier: Verifier, field: str) -> None:
        self.board = Scoreboard()
        self.cases: list[Case] = []
        self._verifier, self._field = verifier, field
        self._tunables = [each for chain in verifier.engine.chains for each in tunables(chain)]
        self._keeps_events = any(each.strictest for each in self._tunables)
        self._events: dict[int, AgentOutput] = {}

    def add(self, turn: Turn, verdict: Verdict) -> None:
        row = turn.row or {}
        if self._field not in row:
            raise InputError(f"{turn.place}: the row has no field {self._field!r}.")
        self.board.add(row[self._field], verdict)
        if (good := is_good(row[self._field])) is not None:
            if self._keeps_events:
                self._events[len(self.cases)] = turn.event
            self.cases.append(Case.of(turn.place, good, verdict, turn.event, row))

    def add_conversation(self, labels: list[Any], verdict: Verdict) -> None:
        """A conversation is good if all of its labelled rows are."""
        given = [good for label in labels if (good := is_good(label)) is not None]
        self.board.add(all(given) if given else None, verdict)
        if given:
            self.cases.append(Case("conversation", all(given), verdict))

    def scores(self) -> Iterator[tuple[Tunable, list[Scored]]]:
        """Each stage with a threshold that scored a row, with all the rows of its chain."""
        for tunable in self._tunables:
            strictest = tunable.strictest and self._verifier.using(tunable.strictest)
            rows, has_scores = [], False
            for number, case in enumerate(self.cases):
                if case.verdict.chain != tunable.chain.name:
                    continue
                own, again = tunable.result(case), None
                if own and own.score is not None:
                    has_scores = True
                    if strictest and (event := self._events.get(number)):
                        again = strictest.verify(event).stages[-1]
                rows.append(tunable.scored(case, again))
            if has_scores:
                yield tunable, rows
