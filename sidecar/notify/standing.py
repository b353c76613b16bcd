"""Judges that are down and budgets that run low. No verdict shows either, and each is told once."""

from collections.abc import Iterator
from datetime import UTC, datetime

from pydantic import Field

from sidecar.budget.leased import LeasedPool
from sidecar.budget.ledger import Key
from sidecar.events import notices
from sidecar.events.wire import Published
from sidecar.notify.digest import Notice
from sidecar.notify.news import News

DOWN_SECONDS = 10.0
"""A judge that is back sooner is no news."""
LOW_SHARE = 0.8
_SILENT_SECONDS = 8 * notices.REPEAT_SECONDS
_STRAGGLER_SECONDS = 2 * notices.REPEAT_SECONDS
_MOST = 1000


class Standing(Published):
    """What people have been told, and is still so."""

    down: dict[str, float] = Field(default_factory=dict)
    """By judge, when a replica last said so."""
    back: dict[str, float] = Field(default_factory=dict)
    low: set[Key] = Field(default_factory=set)

    def of_judge(self, said: notices.Notice, time: float) -> Iterator[News]:
        """Takes one replica's word, of which there are many for one outage."""
        judge = said.judge
        self.down = {name: heard for name, heard in self.down.items() if time - heard < _SILENT_SECONDS}
        # Other replicas go on calling it down until they have tried it again.
        self.back = {name: heard for name, heard in self.back.items() if time - heard < _STRAGGLER_SECONDS}
        if said.kind == "recovery" and self.down.pop(judge, None) is not None:
            self.back[judge] = time
            yield "judge", Notice(type="judge_back", about={"judge": judge}, first=time, last=time)
        lasted = time - said.since.timestamp() if said.since else 0.0
        if said.kind == "outage" and judge not in self.back and lasted >= DOWN_SECONDS:
            if judge not in self.down:
                about, problem = {"judge": judge}, said.problem[:300]
                yield (
                    "judge",
                    Notice(type="judge_down", about=about, facts={"problem": problem}, first=time, last=time),
                )
            self.down[judge] = time

    def of_budgets(self, pool: LeasedPool, now: float) -> Iterator[News]:
        self.low = {key for key in self.low if key.end > now}
        for _, key in pool.shares(now):
            rule = pool.rules[key.budget]
            # A paced budget is meant to be used up, and a minute is over before anyone could act.
            if key in self.low or rule.pace or rule.per == "minute" or len(self.low) >= _MOST:
                continue
            spent, cap = pool.ledger.taken(key) - pool.ledger.held_by_others(key, "", now), rule.cap(key.name)
            if cap and spent >= LOW_SHARE * cap:
                self.low.add(key)
                renews = f"{datetime.fromtimestamp(key.end, UTC):%F %R} UTC"
                notice = Notice(
                    type="budget_low",
                    about={"budget": key.budget, "name": key.name},
                    facts={"percent": 100 * spent // cap, "renews": renews},
                    first=now,
                    last=now,
                )
                yield "budget", notice
