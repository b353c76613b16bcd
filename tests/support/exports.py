"""One short conversation, as each file format would hold it."""

import json

QUESTION, CHECKING, ANSWER = "Where is order 7?", "Let me look.", "It ships on Friday, 東京経由 🚚."
THANKS, WELCOME, RESULT = "Thanks!", "不客气", "order 7: ships Friday"
TIME, EPOCH = "2025-03-01T10:00:00Z", 1740823200
ARGUMENTS = {"order": 7}


def openai_messages():
    call = {"id": "c1", "type": "function", "function": {"name": "find", "arguments": json.dumps(ARGUMENTS)}}
    return [
        {"role": "user", "content": [{"type": "text", "text": QUESTION}, {"type": "image_url"}]},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c1", "content": RESULT},
        {"role": "assistant", "content": ANSWER},
        {"role": "user", "content": THANKS},
        {"role": "assistant", "content": [{"type": "text", "text": WELCOME}]},
    ]


def chatgpt_message(role, *parts, **more):
    content = {"content_type": "text", "parts": list(parts)}
    return {"author": {"role": role}, "content": content, "create_time": EPOCH, **more}


def chatgpt(messages=None, **more):
    messages = messages or [
        None,
        chatgpt_message("system", "", metadata={"is_visually_hidden_from_conversation": True}),
        chatgpt_message("user", {"content_type": "image_asset_pointer"}, QUESTION, metadata=None),
        chatgpt_message("assistant", content={"content_type": "thoughts", "thoughts": [{"content": "Hm."}]}),
        chatgpt_message("assistant", json.dumps(ARGUMENTS), recipient="find"),
        chatgpt_message("tool", RESULT),
        chatgpt_message("assistant", ANSWER + " \ue200cite\ue202turn0search1\ue201【4:0†source】"),
        chatgpt_message("user", THANKS, create_time=None),
        chatgpt_message("assistant", WELCOME, recipient="all"),
    ]
    nodes = {f"n{i}": {"parent": f"n{i - 1}" if i else None, "message": m} for i, m in enumerate(messages)}
    # An export's nodes are in no particular order.
    mapping = dict(reversed(nodes.items()))
    return {"title": None, "mapping": mapping, "current_node": f"n{len(messages) - 1}", **more}


def claude(**more):
    def said(sender, *blocks, text=""):
        return {"sender": sender, "text": text, "content": list(blocks), "created_at": TIME}

    messages = [
        said("human", {"type": "text", "text": QUESTION}),
        said(
            "assistant",
            {"type": "thinking", "thinking": "Hm."},
            {"type": "tool_use", "name": "find", "input": ARGUMENTS},
            {"type": "tool_result", "name": "find", "content": [{"type": "text", "text": RESULT}]},
            {"type": "text", "text": ANSWER},
        ),
        said("human", text=THANKS),
        said("assistant", {"type": "text", "text": WELCOME}, text=f"Hm. {WELCOME}"),
    ]
    return {"name": "", "chat_messages": messages, **more}


def tagged(kind, content, id=None, **more):
    return {"type": kind, "message": {"id": id, "model": "m", "content": content}, "timestamp": TIME, **more}


def agent_log():
    answer = tagged("assistant", [{"type": "text", "text": ANSWER}], "m2", uuid="u5")
    return [
        {"type": "file-history-snapshot", "snapshot": {}},
        tagged("user", QUESTION, uuid="u1"),
        tagged("assistant", [{"type": "thinking", "thinking": "Hm."}], "m1", uuid="u2"),
        tagged("assistant", [{"type": "tool_use", "id": "c1", "name": "find", "input": ARGUMENTS}], "m1"),
        tagged("user", [{"type": "tool_result", "tool_use_id": "c1", "content": RESULT}], uuid="u4"),
        answer,
        answer,
        {"type": "system", "content": "compacted"},
        tagged("user", THANKS, uuid="u6"),
        tagged("assistant", [{"type": "text", "text": WELCOME}], "m3", uuid="u7"),
    ]


def envelope(kind, **payload):
    return {"timestamp": TIME, "type": kind, "payload": payload}


def envelopes():
    def item(role, text):
        return envelope(
            "response_item", type="message", role=role, content=[{"type": "x_text", "text": text}]
        )

    return [
        envelope("session_meta", id="s1"),
        envelope("turn_context", model="m"),
        item("user", QUESTION),
        envelope("event_msg", type="user_message", message=QUESTION),
        envelope("response_item", type="reasoning", summary=[]),
        envelope("response_item", type="function_call", name="find", arguments='{"order": 7}', call_id="c1"),
        envelope("response_item", type="function_call_output", call_id="c1", output=RESULT),
        envelope("event_msg", type="agent_message", message=ANSWER),
        item("assistant", ANSWER),
        envelope("event_msg", type="task_complete", last_agent_message=ANSWER),
        item("user", THANKS),
        item("assistant", WELCOME),
        envelope("event_msg", type="agent_message", message=WELCOME),
    ]


def events():
    call = {"name": "find", "arguments": ARGUMENTS, "result": RESULT}
    return [
        {"id": 1, "input": QUESTION, "output": ANSWER, "tool_calls": [call], "time": TIME, "sources": None},
        {"id": None, "agent": None, "input": openai_messages()[:5], "output": WELCOME, "time": EPOCH},
    ]


# Each name starts with its format's.
SAMPLES = {
    "events": events(),
    "chatgpt": [chatgpt()],
    "claude": [claude(), {"chat_messages": []}],
    "openai": [{"messages": openai_messages(), "timestamp": TIME}],
    "openai lines": [{**message, "conversation_id": 4, "created_at": EPOCH} for message in openai_messages()],
    "agent-log": agent_log(),
    "envelopes": envelopes(),
}


def jsonl(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()
