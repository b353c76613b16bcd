import shop
from agno.agent import Agent
from agno.db.in_memory import InMemoryDb
from agno.models.openai import OpenAIChat
from openinference.instrumentation.agno import AgnoInstrumentor

AgnoInstrumentor().instrument(tracer_provider=shop.tracing())
agent = Agent(
    model=OpenAIChat(id=shop.MODEL),
    name=shop.AGENT,
    instructions=shop.SYSTEM,
    tools=[shop.find_order],
    session_id=shop.CONVERSATION,
    db=InMemoryDb(),
    add_history_to_context=True,
    telemetry=False,
)
agent.run(shop.QUESTIONS[0])
list(agent.run(shop.QUESTIONS[1], stream=True))
