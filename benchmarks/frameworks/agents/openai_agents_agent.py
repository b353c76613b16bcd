import os

import shop
from agents import Agent, RunConfig, Runner, function_tool, set_default_openai_api, set_trace_processors
from openinference.instrumentation import using_session
from openinference.instrumentation.openai_agents import OpenAIAgentsInstrumentor

set_trace_processors([])  # The default one sends traces to OpenAI.
set_default_openai_api(os.environ["API"])
OpenAIAgentsInstrumentor().instrument(tracer_provider=shop.tracing())
agent = Agent(shop.AGENT, instructions=shop.SYSTEM, model=shop.MODEL, tools=[function_tool(shop.find_order)])
history = []
for question in shop.QUESTIONS:
    asked = [*history, {"role": "user", "content": question}]
    with using_session(shop.CONVERSATION):
        history = Runner.run_sync(
            agent, asked, run_config=RunConfig(group_id=shop.CONVERSATION)
        ).to_input_list()
