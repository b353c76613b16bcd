"""A FastStream agent that publishes its answer, and answers again when the sidecar asks it to. Needs no judge.

sidecar broker &
sidecar run --config examples/retrying_agent.yaml &
python examples/retrying_agent.py examples/retrying_agent.yaml
"""

import asyncio
import sys

from sidecar import AgentOutput, Emitter, Verdict
from sidecar.events import RetryRequest
from sidecar.integrations.faststream import SidecarRouter, kafka_broker

config = sys.argv[1]
router = SidecarRouter("orders", config=config)
# By event id, until the last verdict. An agent with several replicas keeps them in its database.
tasks: dict[str, str] = {}
done = asyncio.Event()


def answer(task: str, feedback: str | None = None) -> dict[str, object]:
    # Your model goes here, with `feedback` in its prompt. This stand-in forgets a field until it is told.
    reply = {"reply": "It ships tomorrow."}
    return reply | {"order": 1042} if feedback else reply


@router.retries(agent="orders")
async def again(request: RetryRequest) -> AgentOutput | None:
    if (task := tasks.get(request.event_id)) is None:
        return None
    print(f"asked for attempt {request.attempt}: {request.feedback}")
    return AgentOutput(input=task, output=answer(task, request.feedback))


@router.verdicts(agent="orders")
async def settled(verdict: Verdict) -> None:
    if verdict.action != "retry" and tasks.pop(verdict.event_id, None):
        print(f"{verdict.outcome} on attempt {verdict.attempt}")
        done.set()


async def main(task: str) -> None:
    broker = kafka_broker(config, routers=[router], logger=None)
    async with broker, Emitter(config=config, agent="orders") as emitter:
        await broker.start()
        tasks[emitter.emit(input=task, output=answer(task))] = task
        await done.wait()


asyncio.run(main("Where is order 1042?"))
