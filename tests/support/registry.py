"""A stand-in for a schema registry: the few calls of Confluent's HTTP API that its client and ours make."""

import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit


class FakeRegistry(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.entries, self.logins = {}, []
        self.status = None
        """Set it to answer everything with this status."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def add(self, subject, schema, **more):
        id = len(self.entries) + 1
        text = schema if isinstance(schema, str) else json.dumps(schema)
        entry = {
            "id": id,
            "guid": str(uuid.uuid4()),
            "subject": subject,
            "version": 1,
            "schema": text,
            **more,
        }
        for path in (
            f"/schemas/ids/{id}",
            f"/schemas/guids/{entry['guid']}",
            f"/subjects/{subject}/versions/1",
        ):
            self.entries[path] = entry
        return entry


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.logins.append(self.headers["Authorization"])
        entry = self.server.entries.get(unquote(urlsplit(self.path).path))
        if self.server.status:
            self._answer(self.server.status, {})
        else:
            self._answer(200 if entry else 404, entry or {"error_code": 40403})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self._answer(200, self.server.add(unquote(self.path.split("/")[2]), **body))

    def _answer(self, status, body):
        data = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
