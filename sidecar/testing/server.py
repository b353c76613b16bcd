"""A scripted judge behind OpenAI's chat API, on loopback."""

import asyncio
import json
import socket
import threading
from typing import Any, Self

from sidecar.judge.prompt import fields_of
from sidecar.judge.protocol import Call, Completion
from sidecar.testing.script import Reply, Script, Step


class ScriptedServer(Script):
    """As a context manager it serves from a thread. `GET /usage` gives its counts."""

    def __init__(self, *steps: Step, latency: float = 0.0, port: int = 0) -> None:
        super().__init__(*steps, latency=latency)
        self.requests: list[dict[str, Any]] = []
        """The body of each request."""
        self.headers: list[dict[str, str]] = []
        """The headers of each request, in lower case, and its path as `:path`."""
        self._connections: set[object] = set()
        self._socket = socket.create_server(("127.0.0.1", port), backlog=4096)
        self.port: int = self._socket.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/v1"

    def settings(self, **more: Any) -> dict[str, Any]:
        """An entry for `judges` that points here."""
        return {"model": "openai/scripted", "api_base": self.url, **more}

    def __enter__(self) -> Self:
        self._runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self._stop = asyncio.Event()
        self._loop = self._runner.get_loop()
        self._thread = threading.Thread(target=self._run, name="scripted-judge", daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()

    def _run(self) -> None:
        with self._runner:
            self._runner.run(self.serve(self._stop))

    async def serve(self, stop: asyncio.Event) -> None:
        server = await asyncio.start_server(self._connection, sock=self._socket, backlog=4096)
        try:
            await stop.wait()
        finally:
            server.close()

    async def _connection(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # The event loop holds only a weak reference to a task.
        self._connections.add(task := asyncio.current_task())
        try:
            while response := await self._exchange(reader):
                writer.write(response)
        except (asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError):
            pass
        finally:
            self._connections.discard(task)
            writer.close()

    async def _exchange(self, reader: asyncio.StreamReader) -> bytes | None:
        first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").strip().split("\r\n")
        method, path, _ = first.split()
        headers = {name.lower(): value.strip() for name, _, value in (line.partition(":") for line in lines)}
        content = await reader.readexactly(int(headers.get("content-length", 0)))
        if method == "GET":
            return _response(Reply(), self.usage.model_dump() | {"peak": self.peak})
        body = json.loads(content)
        if self.keep_calls:
            self.requests.append(body)
            self.headers.append(headers | {":path": path})
        reply, completion = await self.play(_call(body), reader.read)
        if reply.drop:
            return None
        if reply.body is not None:
            return _response(reply, reply.body)
        if reply.status != 200:
            error = {"message": completion.text or "A scripted error.", "type": "error"}
            return _response(reply, {"error": error})
        return _response(reply, _chat_completion(body.get("model"), reply, completion))


def _call(body: dict[str, Any]) -> Call:
    def said(*roles: str) -> str:
        parts = [message.get("content") for message in body.get("messages", []) if message["role"] in roles]
        return "\n\n".join(part if isinstance(part, str) else json.dumps(part) for part in parts)

    user = said("user", "assistant", "tool")
    named = (body.get("response_format") or {}).get("json_schema")
    return Call(
        system=said("system", "developer"),
        user=user,
        fields=fields_of(user),
        max_tokens=body.get("max_completion_tokens") or body.get("max_tokens") or 4096,
        temperature=body.get("temperature", 1.0),
        top_logprobs=body.get("top_logprobs") or 0,
        schema=named and {"title": named["name"], **named["schema"]},
    )


def _chat_completion(model: str | None, reply: Reply, completion: Completion) -> dict[str, Any]:
    choice: dict[str, Any] = {
        "index": 0,
        "message": {"role": "assistant", "content": completion.text},
        "finish_reason": completion.finish_reason,
    }
    if completion.tokens:
        choice["logprobs"] = {
            "content": [
                {
                    "token": text,
                    "logprob": alternatives.get(text, 0.0),
                    "top_logprobs": [{"token": t, "logprob": p} for t, p in alternatives.items()],
                }
                for text, alternatives in completion.tokens
            ]
        }
    body = {"id": "scripted", "object": "chat.completion", "created": 0, "model": model, "choices": [choice]}
    if reply.usage:
        read, written = completion.input_tokens or 0, completion.output_tokens or 0
        body["usage"] = {
            "prompt_tokens": read,
            "completion_tokens": written,
            "total_tokens": read + written,
            "prompt_tokens_details": {"cached_tokens": completion.cached_tokens},
        }
    return body


def _response(reply: Reply, body: Any) -> bytes:
    content = body if isinstance(body, bytes) else json.dumps(body).encode()
    headers = {"Content-Type": "application/json", "Content-Length": len(content), **(reply.headers or {})}
    if reply.retry_after is not None:
        headers["Retry-After"] = f"{reply.retry_after:g}"
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"HTTP/1.1 {reply.status} Scripted\r\n{lines}\r\n".encode() + content
