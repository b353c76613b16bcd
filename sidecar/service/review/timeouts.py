"""Takes the policy's next step for retry requests that go unanswered."""

import time
from collections.abc import Callable

from sidecar.chain.engine import Engine
from sidecar.kafka.commit_group import CommitGroup
from sidecar.review.queue import SWEEP, ReviewQueue
from sidecar.review.retries import Retries, Unanswered
from sidecar.review.superseding import escalated_instead
from sidecar.service.publishing import Outputs
from sidecar.service.review.reading import trace_headers
from sidecar.telemetry.logs import log


class Timeouts:
    """Resumes the chain of each retry that is overdue, and publishes the verdict that follows."""

    def __init__(
        self,
        engine: Callable[[], Engine],
        outputs: Outputs,
        commit_group: CommitGroup,
        retries: Retries,
        review_queue: ReviewQueue,
    ) -> None:
        self._engine, self._outputs, self._commit_group = engine, outputs, commit_group
        self._retries, self._review_queue = retries, review_queue
        self._resuming: set[str] = set()

    def begin(self, verified: float) -> int:
        """Returns how many it began on."""
        before = len(self._resuming)
        for unanswered in self._retries.unanswered(verified, SWEEP):
            if unanswered.name not in self._resuming and len(self._resuming) < SWEEP:
                self._resuming.add(unanswered.name)
                self._commit_group.spawn(self._resume(unanswered))
        return len(self._resuming) - before

    async def _resume(self, unanswered: Unanswered) -> None:
        wait = unanswered.wait
        try:
            verdict = await self._engine().resume(wait.event, wait.verdict)
        except Exception as error:
            # Starting again would meet the same wait, and no item would ever be settled.
            log.error("the step after an unanswered retry failed, so it goes to a person", exc_info=error)
            verdict = escalated_instead(wait.verdict, time.time())
        self._resuming.discard(unanswered.name)
        # The answer may have come while a repair was being made.
        if self._retries.end(unanswered.name, time.time()):
            self._review_queue.happened["retry_timed_out"] += 1
            headers = trace_headers(unanswered.traceparent)
            for record in self._outputs.following(wait.event, verdict, wait.key, headers):
                self._commit_group.publish(record)
