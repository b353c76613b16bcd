"""Turns the `tls` and `sasl` settings into a Kafka client's arguments."""

import asyncio
import contextlib
import os
import ssl
import time
from collections.abc import Mapping
from typing import Any

from aiokafka.abc import AbstractTokenProvider

from sidecar import installing
from sidecar.errors import ConfigError
from sidecar.kafka.settings import KafkaSettings, SaslSettings, TlsSettings

_RETRY_SECONDS = 10


class NoToken(ConnectionError):
    """The Kafka client takes an `OSError` for a failed connection, and tries again."""

    def __init__(self, message: str, refused: bool = False) -> None:
        super().__init__(message)
        self.refused = refused


def client_arguments(settings: KafkaSettings) -> dict[str, Any]:
    tls, sasl = settings.tls, settings.sasl
    if sasl and sasl.mechanism == "AWS_MSK_IAM":
        tls = tls or TlsSettings()
    arguments: dict[str, Any] = {
        "bootstrap_servers": [server.strip() for server in settings.bootstrap_servers.split(",")],
        "client_id": settings.group,
        "security_protocol": ("SASL_" if sasl else "") + ("SSL" if tls else "PLAINTEXT"),
        "ssl_context": _context(tls) if tls else None,
    }
    if sasl is None:
        return arguments
    if sasl.mechanism in ("OAUTHBEARER", "AWS_MSK_IAM"):
        tokens = _OidcTokens(sasl, tls) if sasl.mechanism == "OAUTHBEARER" else _MskTokens(sasl)
        return {**arguments, "sasl_mechanism": "OAUTHBEARER", "sasl_oauth_token_provider": tokens}
    return {
        **arguments,
        "sasl_mechanism": sasl.mechanism,
        "sasl_plain_username": sasl.username,
        "sasl_plain_password": _password(sasl),
    }


def reload_certificates(settings: KafkaSettings, arguments: Mapping[str, Any]) -> None:
    """New connections then use renewed files. Files that are half written wait for the next time."""
    tls = settings.tls
    if tls and (tls.ca_file or tls.cert_file):
        with contextlib.suppress(ConfigError):
            _load(ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), tls)
            _load(arguments["ssl_context"], tls)


def _context(tls: TlsSettings) -> ssl.SSLContext:
    if tls.key_file and not tls.cert_file:
        raise ConfigError("kafka.tls: key_file needs a cert_file.")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if not tls.ca_file:
        context.load_default_certs()
    _load(context, tls)
    return context


def _load(context: ssl.SSLContext, tls: TlsSettings) -> None:
    try:
        files, needed = str(tls.ca_file), "certificates in PEM"
        if tls.ca_file:
            context.load_verify_locations(tls.ca_file)
        files = " with ".join(str(file) for file in (tls.cert_file, tls.key_file) if file)
        needed = "a certificate and its own key in PEM, and key_password if the key is encrypted"
        if tls.cert_file:
            # Without a password, OpenSSL would ask for one on the terminal.
            password = _line(tls.key_password.get_secret_value()) if tls.key_password else ""
            context.load_cert_chain(tls.cert_file, tls.key_file, password)
    except OSError as error:
        cause = f"it needs {needed}" if isinstance(error, ssl.SSLError) else error.strerror
        raise ConfigError(f"kafka.tls: cannot load {files}: {cause}.") from None


def _password(sasl: SaslSettings) -> str:
    if sasl.password:
        return _line(sasl.password.get_secret_value())
    if password := os.environ.get(sasl.password_env or ""):
        return _line(password)
    raise ConfigError(f"kafka.sasl.password_env names {sasl.password_env}, which is not set.")


def _line(secret: str) -> str:
    """A Kubernetes Secret that was made from a file, or with `echo`, ends in a line break."""
    return secret.rstrip("\r\n")


class _OidcTokens(AbstractTokenProvider):  # type: ignore[misc]
    def __init__(self, sasl: SaslSettings, tls: TlsSettings | None) -> None:
        self._sasl = sasl
        self._secret = _password(sasl)
        # An identity provider may be public, or signed by the same private authority as the brokers.
        self._trust = ssl.create_default_context()
        if tls:
            _load(self._trust, TlsSettings(ca_file=tls.ca_file))
        with installing.explained("kafka.sasl.token_url"):
            import httpx  # noqa: F401  # Now, since a missing package would later look like an outage.
        self._token = ""
        self._renew_at = self._expires_at = 0.0

    async def token(self) -> str:
        if time.monotonic() >= self._renew_at:
            try:
                await self._renew()
            except NoToken:
                if time.monotonic() >= self._expires_at:
                    raise
                self._renew_at = min(time.monotonic() + _RETRY_SECONDS, self._expires_at)
        return self._token

    def extensions(self) -> dict[str, str]:
        return self._sasl.extensions

    async def _renew(self) -> None:
        import httpx

        sasl, asked = self._sasl, time.monotonic()
        form = {"grant_type": "client_credentials", **({"scope": sasl.scope} if sasl.scope else {})}
        try:
            async with httpx.AsyncClient(timeout=10, verify=self._trust) as client:
                reply = await client.post(
                    sasl.token_url or "", data=form, auth=(sasl.username or "", self._secret)
                )
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise NoToken(
                f"kafka.sasl.token_url does not answer ({str(error) or type(error).__name__})"
            ) from None
        if reply.status_code in (400, 401, 403):
            raise NoToken(
                f"kafka.sasl.token_url refused the client (status {reply.status_code}): "
                "check the username, password and scope",
                refused=True,
            )
        try:
            grant = reply.json()
            self._token, seconds = str(grant["access_token"]), float(grant.get("expires_in") or 60)
        except (ValueError, KeyError, TypeError):
            raise NoToken(f"kafka.sasl.token_url gave no token (status {reply.status_code})") from None
        self._renew_at, self._expires_at = asked + seconds / 2, asked + seconds


class _MskTokens(AbstractTokenProvider):  # type: ignore[misc]
    def __init__(self, sasl: SaslSettings) -> None:
        try:
            from aws_msk_iam_sasl_signer import MSKAuthTokenProvider
        except ImportError:
            raise ConfigError(
                f"kafka.sasl: AWS_MSK_IAM needs the `msk` extra: {installing.command('msk')}"
            ) from None
        self._sign = MSKAuthTokenProvider.generate_auth_token
        self._region = sasl.region

    async def token(self) -> str:
        try:
            token, _expiry = await asyncio.to_thread(self._sign, self._region)
        except Exception as error:
            raise NoToken(f"no AWS credentials could sign the login ({type(error).__name__})") from None
        return str(token)
