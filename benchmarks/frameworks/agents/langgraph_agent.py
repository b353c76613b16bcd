"""Each turn first has a model rewrite the question, and retrieves with that."""

import os

import shop
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

provider, name, callbacks = shop.tracing(), os.environ["INSTRUMENTATION"], []
if name == "langfuse":
    from langfuse import Langfuse
    from langfuse.langchain import CallbackHandler

    Langfuse(public_key="local", secret_key="local", base_url=shop.URL, tracer_provider=provider)
    callbacks.append(CallbackHandler())
elif name == "openllmetry":
    from opentelemetry.instrumentation.langchain import LangchainInstrumentor

    LangchainInstrumentor().instrument(tracer_provider=provider)
else:
    from openinference.instrumentation.langchain import LangChainInstrumentor

    LangChainInstrumentor().instrument(tracer_provider=provider)


class Policies(BaseRetriever):
    def _get_relevant_documents(self, query):
        return [Document('Parcels go by "road".\nThey are insured.')] if "7" in query else []


class State(MessagesState):
    passages: str


def rewrite(state):
    query = model.invoke([("system", "Rewrite as a query."), state["messages"][-1]]).content
    return {"passages": "\n".join(each.page_content for each in Policies().invoke(query))}


def answer(state):
    system = ("system", f"{shop.SYSTEM}\n{state['passages']}")
    return {"messages": [model.bind_tools(tools).invoke([system, *state["messages"]])]}


model, tools = ChatOpenAI(model=shop.MODEL), [tool(shop.find_order)]
graph = StateGraph(State).add_sequence([rewrite, answer]).add_edge(START, "rewrite")
graph.add_node("tools", ToolNode(tools, handle_tool_errors=True)).add_edge("tools", "answer")
agent = graph.add_conditional_edges("answer", tools_condition).compile(InMemorySaver(), name=shop.AGENT)
for question in shop.QUESTIONS:
    agent.invoke(
        {"messages": [("user", question)]},
        {"configurable": {"thread_id": shop.CONVERSATION}, "callbacks": callbacks},
    )
