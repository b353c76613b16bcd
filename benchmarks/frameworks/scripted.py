"""A scripted model with OpenAI's two APIs, which also keeps the spans and log events that are posted to it."""

import json
import re
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

ANSWERS = {"7": "Order 7 ships on Monday, for 40 euros.", "9": "Order 9 costs 53 euros."}
_USAGE = {"prompt_tokens": 9, "completion_tokens": 9, "total_tokens": 18}


class Scripted(ThreadingHTTPServer):
    """Listens on a free port of 127.0.0.1. `exports` has each OTLP request, as `traces` or `logs` and its body."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.exports: list[tuple[str, bytes]] = []


class _Handler(BaseHTTPRequestHandler):
    server: Scripted

    def do_POST(self) -> None:
        body, kind, reply = self._body(), "application/x-protobuf", ""
        if self.path in ("/v1/traces", "/v1/logs"):
            self.server.exports.append((self.path.removeprefix("/v1/"), body))
        elif self.path == "/v1/chat/completions":
            kind, reply = _completion(json.loads(body))
        elif self.path == "/v1/responses":
            kind, reply = "application/json", json.dumps(_response(json.loads(body)))
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(reply.encode())

    def _body(self) -> bytes:
        if size := self.headers["Content-Length"]:
            return self.rfile.read(int(size))
        chunks = []
        while length := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(length + 2)[:-2])
        self.rfile.readline()
        return b"".join(chunks)

    def log_message(self, *_: Any, **__: Any) -> None:
        pass


def _reply(request: dict[str, Any]) -> dict[str, Any]:
    messages = request["messages"]
    number = re.findall(r"order (\d)\?", json.dumps(messages))[-1]
    offered = [tool["function"]["name"] for tool in request.get("tools", [])]
    if not offered:
        return {"content": f"status of order {number}"}
    if messages[-1]["role"] != "tool":
        name, arguments = "find_order", json.dumps({"number": int(number)})
    elif offered[-1] != "find_order":
        name, arguments = offered[-1], json.dumps({"text": ANSWERS[number]})
    else:
        return {"content": ANSWERS[number]}
    call = {"id": f"{name}_{number}", "type": "function", "function": {"name": name, "arguments": arguments}}
    return {"content": None, "tool_calls": [call]}


def _response(request: dict[str, Any]) -> dict[str, Any]:
    messages = [{"role": "tool", **item} for item in request["input"]]
    message = _reply({"messages": messages, "tools": [{"function": tool} for tool in request["tools"]]})
    if calls := message.get("tool_calls"):
        item = {"type": "function_call", "call_id": calls[0]["id"], **calls[0]["function"]}
    else:
        text = {"type": "output_text", "text": message["content"], "annotations": []}
        item = {"type": "message", "role": "assistant", "content": [text]}
    head = {"id": f"reply-{len(messages)}", "status": "completed"}
    echoed = {name: request.get(name) for name in ("model", "instructions", "tools")}
    settings = {"object": "response", "created_at": 1, "parallel_tool_calls": True, "tool_choice": "auto"}
    return {**head, **echoed, **settings, "output": [{**head, **item}]}


def _completion(request: dict[str, Any]) -> tuple[str, str]:
    message = {"role": "assistant", **_reply(request)}
    head = {"id": f"reply-{len(request['messages'])}", "created": 1, "model": request["model"]}
    end = {"index": 0, "finish_reason": "tool_calls" if "tool_calls" in message else "stop"}
    if not request.get("stream"):
        whole = {
            **head,
            "object": "chat.completion",
            "choices": [{**end, "message": message}],
            "usage": _USAGE,
        }
        return "application/json", json.dumps(whole)
    chunks: list[dict[str, Any]] = [{"choices": [{"index": 0, "delta": delta}]} for delta in _deltas(message)]
    chunks += [{"choices": [{**end, "delta": {}}]}, {"choices": [], "usage": _USAGE}]
    lines = [json.dumps({**head, "object": "chat.completion.chunk", **chunk}) for chunk in chunks]
    return "text/event-stream", "".join(f"data: {line}\n\n" for line in [*lines, "[DONE]"])


def _deltas(message: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield {"role": "assistant"}
    yield from ({"content": word} for word in re.findall(r" ?\S+", message["content"] or ""))
    yield from ({"tool_calls": [{"index": 0, **call}]} for call in message.get("tool_calls", ()))
