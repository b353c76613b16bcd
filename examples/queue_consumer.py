"""A team's own review queue, as a FastStream service.

    python examples/queue_consumer.py [CONFIG]

Its rule is that the account manager's work address may be given out. Put your ticket system in `decide`.
"""

import asyncio
import sys

from faststream import FastStream

from sidecar.events import Escalation, Review
from sidecar.integrations.faststream import SidecarRouter, kafka_broker

OUR_ADDRESS = "noor@acme-support.com"

config = sys.argv[1] if len(sys.argv) > 1 else None
router = SidecarRouter("address-rule", config=config)


@router.escalations()
async def decide(escalation: Escalation) -> Review | None:
    """None leaves the item to the people at the console.

    A rule answers only for the finding, so it does not `approve`: the stages after `pii` have yet to run.
    """
    # The event is null when it was too large to bring along.
    output = escalation.event and escalation.event.output
    objections = [stage for stage in escalation.verdict.stages if stage.outcome in ("fail", "uncertain")]
    if not isinstance(output, str) or [stage.stage for stage in objections] != ["pii"]:
        return None
    found = {(finding.path, output[finding.start : finding.end]) for finding in objections[0].findings}
    if found != {("/output", OUR_ADDRESS)}:
        return None
    # After a crash this is sent again, and a repeat changes nothing.
    return Review(verdict_id=escalation.verdict.id, decision="dismiss", reviewer="address-rule")


asyncio.run(FastStream(kafka_broker(config, routers=[router])).run())
