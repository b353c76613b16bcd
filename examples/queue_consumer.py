"""A team's own review queue. It needs a Kafka client and nothing of the sidecar.

    python examples/queue_consumer.py localhost:9092 [ESCALATIONS_TOPIC REVIEWS_TOPIC]

Its rule is that the account manager's work address may be given out. Put your ticket system in `decide`.
"""

import asyncio
import json
import sys

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer

OUR_ADDRESS = "noor@acme-support.com"


def decide(escalation: dict) -> str | None:
    """`dismiss`, `reject`, or None to leave the item to the people at the console.

    A rule answers only for the finding, so it does not `approve`: the stages after `pii` have yet to run.
    """
    # The event is null when it was too large to bring along.
    output = (escalation["event"] or {}).get("output")
    objections = [
        stage for stage in escalation["verdict"]["stages"] if stage["outcome"] in ("fail", "uncertain")
    ]
    findings = [finding for stage in objections for finding in stage["findings"]]
    if not isinstance(output, str) or [stage["stage"] for stage in objections] != ["pii"]:
        return None
    found = {(finding["path"], output[finding["start"] : finding["end"]]) for finding in findings}
    return "dismiss" if found == {("/output", OUR_ADDRESS)} else None


async def main(
    servers: str, escalations: str = "verify.escalations", reviews: str = "verify.reviews"
) -> None:
    consumer = AIOKafkaConsumer(
        escalations,
        bootstrap_servers=servers,
        group_id=f"{escalations}.address-rule",
        auto_offset_reset="earliest",
        enable_auto_commit=False,
        isolation_level="read_committed",
    )
    async with consumer, AIOKafkaProducer(bootstrap_servers=servers, acks="all") as producer:
        async for record in consumer:
            escalation = json.loads(record.value)
            if decision := decide(escalation):
                verdict_id = escalation["verdict"]["id"]
                review = {"verdict_id": verdict_id, "decision": decision, "reviewer": "address-rule"}
                await producer.send_and_wait(reviews, json.dumps(review).encode(), verdict_id.encode())
            # Only now: after a crash the review is sent again, and a repeat changes nothing.
            await consumer.commit()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
