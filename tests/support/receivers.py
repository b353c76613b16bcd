"""Stand-ins on loopback for a JSON webhook, Slack, Phoenix and Langfuse. Each refuses what the real one would."""

import base64
import contextlib
import hashlib
import hmac
import json
import re
import threading
import time
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

import jsonschema_rs

TRACE = "4bf92f3577b34da6a3ce929d0e0e4736"
TEXT = {"type": "string"}


def verdict(number, **fields):
    """An escalated verdict whose reason quotes the agent."""
    usual = {
        "id": f"v{number}", "event_id": f"e{number}", "agent": "support", "time": datetime.now(UTC).isoformat(),
        "outcome": "fail", "action": "escalate", "queue": "default", "reason": "It said: marmalade.",
        "failure_kind": "tools:loop:search", "trace_id": TRACE, "span_id": f"{number + 1:016x}",
    }  # fmt: skip
    return usual | fields


def shape(required, optional=None):
    fields = required | (optional or {})
    return {"type": "object", "properties": fields, "required": list(required), "additionalProperties": False}


def listing(item, most=10_000):
    return {"type": "array", "items": item, "minItems": 1, "maxItems": most}


class Request(NamedTuple):
    path: str
    headers: dict
    body: bytes
    status: int
    time: float

    @property
    def json(self):
        return json.loads(self.body)


class StandIn:
    """`troubles` are answers to give first, as (status, headers). `outage` is a status to give while it is set."""

    path = "/"

    def __init__(self):
        self.requests, self.troubles, self.outage = [], [], None
        self.answering = threading.Event()
        self.answering.set()
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["content-length"]))
                headers = {name.lower(): value for name, value in self.headers.items()}
                status, more, reply = stand_in._answer(Request(self.path, headers, body, 0, time.monotonic()))
                stand_in.requests.append(Request(self.path, headers, body, status, time.monotonic()))
                stand_in.answering.wait()
                with contextlib.suppress(OSError):
                    self.send_response(status)
                    for name, value in {**more, "content-length": len(reply)}.items():
                        self.send_header(name, str(value))
                    self.end_headers()
                    self.wfile.write(reply)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self._server.server_port}"
        self.url = self.address + self.path

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.answering.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def accepted(self):
        return [request.json for request in list(self.requests) if request.status < 300]

    def _answer(self, request):
        if self.outage:
            return self.outage, {}, b"unavailable"
        if self.troubles:
            return *self.troubles.pop(0), b"not now"
        if urlsplit(request.path).path != self.path:
            return 404, {}, b'{"detail":"Not Found"}'
        if request.headers.get("content-type") != "application/json":
            return 415, {}, b""
        status, reply = self.take(request)
        return status, {}, reply if isinstance(reply, bytes) else json.dumps(reply).encode()


class Webhook(StandIn):
    """Verifies signatures as the Standard Webhooks specification says."""

    path = "/hooks/private-path"

    def __init__(self, key=None):
        super().__init__()
        self.key = key

    def take(self, request):
        name, stamp = request.headers["webhook-id"], request.headers["webhook-timestamp"]
        if self.key:
            signed = hmac.new(
                self.key, b".".join([name.encode(), stamp.encode(), request.body]), hashlib.sha256
            )
            given = request.headers.get("webhook-signature", "").split()
            if (
                "v1," + base64.b64encode(signed.digest()).decode() not in given
                or time.time() - int(stamp) > 300
            ):
                return 401, b""
        return 204, b""

    def messages(self, event):
        """Each once, as a receiver would have them that remembers ids."""
        return list({each["id"]: each for each in self.accepted if each["event"] == event}.values())

    def count(self, event):
        return sum(message["count"] for message in self.messages(event))


class Slack(StandIn):
    """An incoming webhook, which knows Block Kit's header and rich text."""

    path = "/services/T000/B000/private-path"
    _PLAIN = shape({"type": {"const": "plain_text"}, "text": TEXT | {"minLength": 1, "maxLength": 150}})
    _WORDS = shape({"type": {"const": "text"}, "text": TEXT | {"minLength": 1}})
    _LINK = shape({"type": {"const": "link"}, "url": TEXT | {"pattern": r"^https?://\S+$"}}, {"text": TEXT})
    _SECTION = shape(
        {"type": {"const": "rich_text_section"}, "elements": listing({"oneOf": [_WORDS, _LINK]})}
    )
    _LIST = shape(
        {
            "type": {"const": "rich_text_list"},
            "style": {"enum": ["bullet", "ordered"]},
            "elements": listing(_SECTION),
        }
    )
    _HEADER = shape({"type": {"const": "header"}, "text": _PLAIN})
    _RICH = shape({"type": {"const": "rich_text"}, "elements": listing({"oneOf": [_LIST, _SECTION]})})
    MESSAGE = shape(
        {"text": TEXT | {"minLength": 1, "maxLength": 4000}},
        {"blocks": listing({"oneOf": [_HEADER, _RICH]}, 50), "unfurl_links": {"type": "boolean"}},
    )

    def take(self, request):
        return (
            (200, b"ok") if jsonschema_rs.is_valid(self.MESSAGE, request.json) else (400, b"invalid_blocks")
        )


class Phoenix(StandIn):
    """POST /v1/span_annotations. `early` holds those that wait for their span."""

    path = "/v1/span_annotations"
    _RESULT = shape({}, {name: {"type": [kind, "null"]} for name, kind in
                         {"label": "string", "score": "number", "explanation": "string"}.items()})  # fmt: skip
    _ANNOTATION = shape(
        {"span_id": TEXT, "name": TEXT, "annotator_kind": {"enum": ["LLM", "CODE", "HUMAN"]}},
        {"result": _RESULT, "metadata": {"type": "object"}, "identifier": TEXT},
    )

    def __init__(self, missing=()):
        super().__init__()
        self.missing, self.stored, self.early = set(missing), {}, []

    def take(self, request):
        if not jsonschema_rs.is_valid(shape({"data": listing(self._ANNOTATION)}), request.json):
            return 422, {"detail": []}
        data = request.json["data"]
        if parse_qs(urlsplit(request.path).query).get("sync") != ["true"]:
            self.early += data
        elif missing := self.missing & {each["span_id"] for each in data}:
            return 404, f"Spans with IDs {', '.join(missing)} do not exist.".encode()
        else:
            self.stored |= {(each["span_id"], each["name"], each["identifier"]): each for each in data}
        return 200, {"data": []}


class Langfuse(StandIn):
    """POST /api/public/scores, with a list of scores."""

    path = "/api/public/scores"
    _SCORE = shape(
        {"name": TEXT, "value": TEXT, "dataType": {"const": "CATEGORICAL"}, "traceId": TEXT},
        dict.fromkeys(["id", "observationId", "comment"], TEXT)
        | {"metadata": {"type": "object"}, "environment": TEXT | {"pattern": "^(?!langfuse)[a-z0-9_-]+$"}}
        | {"timestamp": TEXT | {"pattern": r"^\d{4}-.*T.*(Z|[+-]\d\d:\d\d)$"}},
    )

    def __init__(self, public, secret, refuses="^$"):
        super().__init__()
        self.login = "Basic " + base64.b64encode(f"{public}:{secret}".encode()).decode()
        self.stored, self._refuses = {}, refuses

    def take(self, request):
        if request.headers.get("authorization") != self.login:
            return 401, {"message": "Invalid credentials"}
        if len(request.body) > 2**20:
            return 413, b""
        good = [
            score
            for score in request.json
            if jsonschema_rs.is_valid(self._SCORE, score) and not re.match(self._refuses, score["value"])
        ]
        self.stored |= {score["id"]: score for score in good}
        if rejected := len(request.json) - len(good):
            return 207, {"accepted": len(good), "rejected": rejected, "errors": [{"message": "Invalid"}]}
        return 202, {"message": "Accepted"}
