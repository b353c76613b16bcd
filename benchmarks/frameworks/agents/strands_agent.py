import shop
from strands import Agent, tool
from strands.models.openai import OpenAIModel

shop.tracing()
agent = Agent(
    OpenAIModel(model_id=shop.MODEL),
    name=shop.AGENT,
    system_prompt=shop.SYSTEM,
    tools=[tool(shop.find_order)],
    trace_attributes={"session.id": shop.CONVERSATION},
    callback_handler=None,
)
for question in shop.QUESTIONS:
    agent(question, structured_output_model=shop.Reply if shop.TYPED else None)
