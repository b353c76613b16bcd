import shop
from pydantic_ai import Agent, ModelRetry
from pydantic_ai.models.instrumented import InstrumentationSettings
from pydantic_ai.models.openai import OpenAIChatModel

shop.tracing()
Agent.instrument_all(InstrumentationSettings(include_content=not shop.HIDDEN))
kind = shop.Reply if shop.TYPED else str
agent = Agent(OpenAIChatModel(shop.MODEL), name=shop.AGENT, instructions=shop.SYSTEM, output_type=kind)


@agent.tool_plain
def find_order(number: int) -> str:
    try:
        return shop.find_order(number)
    except LookupError as error:
        raise ModelRetry(str(error)) from None


history = []
for question in shop.QUESTIONS:
    history = agent.run_sync(
        question, message_history=history, conversation_id=shop.CONVERSATION
    ).all_messages()
