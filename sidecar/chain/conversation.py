"""The job that checks a whole conversation."""

from collections.abc import Iterable, Sequence

from sidecar.chain.chain import Chain
from sidecar.chain.engine import Job
from sidecar.chain.run import Run
from sidecar.conversations.joining import join
from sidecar.conversations.roster import Roster, turn_ref
from sidecar.conversations.settings import ConversationSettings
from sidecar.event_loop import LARGE_BYTES
from sidecar.events import AgentOutput
from sidecar.events.verdict import Coverage


def whole_event(events: Sequence[AgentOutput], coverage: Coverage) -> AgentOutput:
    """`events` are those of `coverage.turns` that could be read, and at least one."""
    whole = join(events, coverage.left_out)
    if gone := len(coverage.turns) - len(events):
        whole.incomplete = (
            f"{gone} of its {len(coverage.turns)} turns can no longer be read from the input topic."
        )
    return whole


def conversation_job(
    chain: Chain | None, whole: AgentOutput, coverage: Coverage, supersedes: str | None = None
) -> Job:
    """It is begun: give it to `Engine.finish`."""
    size = sum(turn.size for turn in coverage.turns)
    run = Run(chain, whole, size > LARGE_BYTES) if chain else None
    return Job(whole, size=size, supersedes=supersedes, run=run, coverage=coverage)


def job_of_events(chain: Chain | None, events: Iterable[AgentOutput], limits: ConversationSettings) -> Job:
    """For the events of one conversation that are at hand, in any order, and at least one."""
    roster, kept = Roster(), dict[tuple[str, int, str], AgentOutput]()
    for event in events:
        if roster.add(turn := turn_ref(event, None, len(event.to_bytes())), limits):
            kept.setdefault(turn.key, event)
            kept = {each.key: kept[each.key] for each in roster.turns}
    coverage = Coverage(turns=roster.turns, left_out=roster.left_out, closed_by="end")
    return conversation_job(chain, whole_event(list(kept.values()), coverage), coverage)
