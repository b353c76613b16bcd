"""A real broker with a listener for each way of logging in, and the authority and token endpoint behind it."""

import base64
import contextlib
import ipaddress
import json
import socket
import ssl
import threading
import time
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from confluent_kafka.admin import (
    AclBinding,
    AclBindingFilter,
    AclOperation,
    AclPermissionType,
    AdminClient,
    ResourcePatternType,
    ResourceType,
    ScramCredentialInfo,
    ScramMechanism,
    UserScramCredentialUpsertion,
)
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa

from sidecar.kafka.access import Acl
from sidecar.kafka.local import LocalKafka
from tests.support.service import wait_for

PASSWORD = "correct horse, battery=staple"
_SECURITY = "org.apache.kafka.common.security"
_PEM = serialization.Encoding.PEM


class Authority:
    def __init__(self, folder, name):
        self._folder, self._key = folder, ec.generate_private_key(ec.SECP256R1())
        self._name = x509.Name.from_rfc4514_string(f"CN={name}")
        self.file = folder / f"{name}.crt"
        self.file.write_bytes(self._sign(self._name, self._key, x509.BasicConstraints(True, None)))

    def issue(self, name, file=None):
        """One file with a key and its certificate, which is good for 127.0.0.1 but not for localhost."""
        key, file = ec.generate_private_key(ec.SECP256R1()), file or self._folder / f"{name}.pem"
        address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
        private = key.private_bytes(_PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        file.write_bytes(private + self._sign(x509.Name.from_rfc4514_string(f"CN={name}"), key, address))
        return file

    def _sign(self, subject, key, extension):
        now = datetime.now(UTC)
        valid = now - timedelta(days=1), now + timedelta(days=1)
        builder = x509.CertificateBuilder(
            self._name, subject, key.public_key(), x509.random_serial_number(), *valid
        )
        return builder.add_extension(extension, False).sign(self._key, hashes.SHA256()).public_bytes(_PEM)


def _encoded(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


class Issuer(ThreadingHTTPServer):
    """Grants signed tokens, over TLS, whose audience is the scope that was asked for."""

    def __init__(self, folder, certificate):
        super().__init__(("127.0.0.1", 0), _Grant)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate)
        self.socket = context.wrap_socket(self.socket, server_side=True)
        self.url = f"https://127.0.0.1:{self.server_port}/token"
        self.granted, self.seconds, self.down = 0, 600, False
        self._key = rsa.generate_private_key(65537, 2048)
        modulus = _encoded(self._key.public_key().public_numbers().n.to_bytes(256))
        self.keys = folder / "jwks.json"
        self.keys.write_text(json.dumps({"keys": [{"kty": "RSA", "kid": "1", "n": modulus, "e": "AQAB"}]}))

    def token(self, subject, audience):
        self.granted += 1
        now = int(time.time())
        claims = {"sub": subject, "aud": audience, "iss": "tests", "iat": now, "exp": now + 600}
        signed = ".".join(
            _encoded(json.dumps(part).encode()) for part in ({"alg": "RS256", "kid": "1"}, claims)
        )
        return f"{signed}.{_encoded(self._key.sign(signed.encode(), padding.PKCS1v15(), hashes.SHA256()))}"


class _Grant(BaseHTTPRequestHandler):
    def do_POST(self):
        form = self.rfile.read(int(self.headers["Content-Length"])).decode()
        client, _, secret = base64.b64decode(self.headers["Authorization"].split()[1]).decode().partition(":")
        known = secret == PASSWORD and "grant_type=client_credentials" in form
        self.send_response(status := 503 if self.server.down else 200 if known else 401)
        self.end_headers()
        if status == 200:
            token = self.server.token(client, form.partition("scope=")[2])
            self.wfile.write(json.dumps({"access_token": token, "expires_in": self.server.seconds}).encode())

    def log_message(self, *_):
        pass


class _Broker(LocalKafka):
    def _settings(self, node):
        """The listener ASTRAY advertises a port that is ours, but on which nothing listens."""
        settings, dead = super()._settings(node), f"127.0.0.1:{self.dead.getsockname()[1]}"
        advertised = settings["advertised.listeners"].replace(self.address("ASTRAY"), dead)
        return settings | {"advertised.listeners": advertised}


class SecuredKafka:
    """`User:root` and the plain listener may do anything. Other users have only what they are granted."""

    def __init__(self, folder, stack: contextlib.ExitStack):
        self.authority = Authority(folder, "authority")
        certificate = self.authority.issue("broker")
        self.issuer = stack.enter_context(Issuer(folder, certificate))
        threading.Thread(target=self.issuer.serve_forever, daemon=True).start()
        stack.callback(self.issuer.shutdown)
        oauth, jwks = "listener.name.oauth.oauthbearer", self.issuer.keys.as_uri()
        scram = f"{_SECURITY}.scram.ScramLoginModule required;"
        properties = {
            "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
            "super.users": "User:ANONYMOUS;User:root;User:CN=root",
            "auto.create.topics.enable": False,
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": certificate,
            "ssl.truststore.type": "PEM",
            "ssl.truststore.location": self.authority.file,
            "listener.name.mutual.ssl.client.auth": "required",
            "listener.name.sasl.sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512",
            "listener.name.sasl.plain.sasl.jaas.config": (
                f'{_SECURITY}.plain.PlainLoginModule required user_root="{PASSWORD}";'
            ),
            "listener.name.sasl.scram-sha-256.sasl.jaas.config": scram,
            "listener.name.sasl.scram-sha-512.sasl.jaas.config": scram,
            "listener.name.oauth.sasl.enabled.mechanisms": "OAUTHBEARER",
            f"{oauth}.sasl.jaas.config": f"{_SECURITY}.oauthbearer.OAuthBearerLoginModule required;",
            f"{oauth}.sasl.server.callback.handler.class": (
                f"{_SECURITY}.oauthbearer.OAuthBearerValidatorCallbackHandler"
            ),
            f"{oauth}.connections.max.reauth.ms": 3000,
            "sasl.oauthbearer.jwks.endpoint.url": jwks,
            "sasl.oauthbearer.expected.audience": "kafka",
            "sasl.oauthbearer.expected.issuer": "tests",
        }
        listeners = {"TLS": "SSL", "MUTUAL": "SSL", "SASL": "SASL_SSL", "OAUTH": "SASL_SSL"}
        self.broker = _Broker(listeners=listeners | {"ASTRAY": "SSL"}, properties=properties)
        self.broker.dead = stack.enter_context(socket.socket())
        self.broker.dead.bind(("127.0.0.1", 0))
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("JAVA_TOOL_OPTIONS", f"-Dorg.apache.kafka.sasl.oauthbearer.allowed.urls={jwks}")
            stack.enter_context(self.broker)
        self._admin = AdminClient({"bootstrap.servers": self.broker.bootstrap, "enable.metrics.push": False})

    def settings(self, listener, sasl=None, **tls):
        """The `kafka` section for a listener."""
        tls = {name: str(file) for name, file in {"ca_file": self.authority.file, **tls}.items()}
        return {"bootstrap_servers": self.broker.address(listener), "tls": tls, "sasl": sasl}

    def user(self, name, mechanism="SCRAM-SHA-512", password=PASSWORD):
        """Makes the user, or changes its password. Returns the `kafka` section to log in with."""
        credential = ScramCredentialInfo(ScramMechanism[mechanism.replace("-", "_")], 4096)
        change = UserScramCredentialUpsertion(name, credential, password.encode())
        self._admin.alter_user_scram_credentials([change])[name].result(60)
        self._settle()
        return self.settings("SASL", {"mechanism": mechanism, "username": name, "password": password})

    def grant(self, user, acls):
        for done in self._admin.create_acls([AclBinding(*_binding(user, acl)) for acl in acls]).values():
            done.result(60)
        self._settle()

    def revoke(self, user, acls):
        for done in self._admin.delete_acls(
            [AclBindingFilter(*_binding(user, acl)) for acl in acls]
        ).values():
            done.result(60)
        self._settle()

    def _settle(self):
        """The broker applies changes in order, some time after the controller has confirmed them."""
        marker = _binding("nobody", Acl("topic", str(time.time_ns()), "Read"))
        next(iter(self._admin.create_acls([AclBinding(*marker)]).values())).result(60)
        wait_for(lambda: self._admin.describe_acls(AclBindingFilter(*marker)).result(60))


def _binding(user, acl):
    return (
        ResourceType[acl.resource.replace(" ", "_").upper()],
        acl.name,
        ResourcePatternType.PREFIXED if acl.prefixed else ResourcePatternType.LITERAL,
        f"User:{user}",
        "*",
        AclOperation[acl.operation.replace("Configs", "_Configs").upper()],
        AclPermissionType.ALLOW,
    )
