"""A Google service account whose token endpoint is on loopback."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from socketserver import TCPServer

from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat


class _Tokens(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b'{"access_token": "granted", "expires_in": 3600, "token_type": "Bearer"}')

    def log_message(self, *_):
        pass


@contextmanager
def service_account():
    """Its key file's text, and the endpoint's port."""
    key = rsa.generate_private_key(65537, 2048).private_bytes(
        Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()
    )
    with TCPServer(("127.0.0.1", 0), _Tokens) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        port = server.server_address[1]
        account = {
            "type": "service_account",
            "project_id": "p",
            "client_email": "judge@p.example",
            "private_key": key.decode(),
            "token_uri": f"http://127.0.0.1:{port}/token",
        }
        try:
            yield json.dumps(account), port
        finally:
            server.shutdown()
