"""An agent that publishes its answer, and answers again when the sidecar asks it to. Needs no judge.

sidecar broker &
sidecar run --config examples/retrying_agent.yaml &
python examples/retrying_agent.py examples/retrying_agent.yaml
"""

import asyncio
import sys

from aiokafka import AIOKafkaConsumer

from sidecar import Emitter, Verdict
from sidecar.config import load
from sidecar.events import RetryRequest

TASK = "Where is order 1042?"


def answer(task: str, feedback: str | None = None) -> dict[str, object]:
    # Your model goes here, with `feedback` in its prompt. This stand-in forgets a field until it is told.
    reply = {"reply": "It ships tomorrow."}
    return reply | {"order": 1042} if feedback else reply


async def main(config_file: str) -> None:
    config = load(config_file)
    retries, verdicts = f"{config.topics.prefix}.retries", f"{config.topics.prefix}.verdicts"
    # A real agent would join a consumer group, and keep each task under its event's id until its verdict.
    consumer = AIOKafkaConsumer(
        retries, verdicts, bootstrap_servers=config.kafka.bootstrap_servers, auto_offset_reset="earliest"
    )
    async with consumer, Emitter(config=config, agent="orders") as emitter:
        event_id = emitter.emit(input=TASK, output=answer(TASK))
        async for record in consumer:
            if record.topic == retries:
                request = RetryRequest.model_validate_json(record.value)
                if request.event_id == event_id:
                    print(f"asked for attempt {request.attempt}: {request.feedback}")
                    output = answer(TASK, request.feedback)
                    emitter.emit(id=event_id, attempt=request.attempt, input=TASK, output=output)
            else:
                verdict = Verdict.model_validate_json(record.value)
                if verdict.event_id == event_id and verdict.action != "retry":
                    print(f"{verdict.outcome} on attempt {verdict.attempt}")
                    return


asyncio.run(main(sys.argv[1]))
