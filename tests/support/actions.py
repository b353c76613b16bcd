"""One turn of a support agent, as the `actions` stage gets it."""

from tests.support.agents import call, history
from tests.support.rules import check

TOOLS = ["get_order", "refund", "cancel_order", "update_address", "send_email", "read_ticket"]
CODING = ["bash", "edit_file", "read_file"]
ASK = "Please refund order A-1207."
DONE = "I have refunded your order."
REFUND = call("refund", order="A-1207")
FAILED = call("refund", "Error: gateway timeout", order="A-1207")


def act(reply, *calls, said=(ASK,), tools=TOOLS, stage="actions", **event):
    return check(stage, reply, tool_calls=list(calls), **{"input": history(*said), "tools": tools, **event})


def found(*given, **event):
    result = act(*given, **event)
    return (result.outcome, *(finding.kind for finding in result.findings))
