"""Turns the `tls` and `sasl` settings into a Kafka client's arguments."""

import asyncio
import os
import ssl
import time
from typing import Any

from aiokafka.abc import AbstractTokenProvider

from sidecar.errors import ConfigError
from sidecar.kafka.settings import KafkaSettings, SaslSettings, TlsSettings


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
        tokens = _OidcTokens(sasl) if sasl.mechanism == "OAUTHBEARER" else _MskTokens(sasl)
        return {**arguments, "sasl_mechanism": "OAUTHBEARER", "sasl_oauth_token_provider": tokens}
    return {
        **arguments,
        "sasl_mechanism": sasl.mechanism,
        "sasl_plain_username": sasl.username,
        "sasl_plain_password": _password(sasl),
    }


def _context(tls: TlsSettings) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=tls.ca_file)
        if tls.cert_file:
            # Without a password, OpenSSL would ask for one on the terminal.
            password = tls.key_password.get_secret_value() if tls.key_password else ""
            context.load_cert_chain(tls.cert_file, tls.key_file, password)
    except OSError as error:
        files = ", ".join(str(file) for file in (tls.ca_file, tls.cert_file, tls.key_file) if file)
        raise ConfigError(f"kafka.tls: cannot load {files}: {error.strerror}") from None
    return context


def _password(sasl: SaslSettings) -> str:
    if sasl.password:
        return sasl.password.get_secret_value()
    if password := os.environ.get(sasl.password_env or ""):
        return password
    raise ConfigError(f"kafka.sasl.password_env names {sasl.password_env}, which is not set.")


class _OidcTokens(AbstractTokenProvider):  # type: ignore[misc]
    def __init__(self, sasl: SaslSettings) -> None:
        self._sasl = sasl
        self._secret = _password(sasl)
        self._token = ""
        self._renew_at = 0.0

    async def token(self) -> str:
        if time.monotonic() >= self._renew_at:
            await self._renew()
        return self._token

    def extensions(self) -> dict[str, str]:
        return self._sasl.extensions

    async def _renew(self) -> None:
        import httpx

        sasl = self._sasl
        form = {"grant_type": "client_credentials", **({"scope": sasl.scope} if sasl.scope else {})}
        try:
            async with httpx.AsyncClient(timeout=10) as client:
                reply = await client.post(
                    sasl.token_url or "", data=form, auth=(sasl.username or "", self._secret)
                )
            grant = reply.raise_for_status().json()
            self._token = grant["access_token"]
        except (httpx.HTTPError, ValueError, KeyError) as error:
            status = (
                f"status {reply.status_code}" if isinstance(error, httpx.HTTPStatusError) else repr(error)
            )
            # The Kafka client treats an OSError as a failed connection, and tries again.
            raise ConnectionError(f"kafka.sasl.token_url gave no token ({status})") from None
        self._renew_at = time.monotonic() + float(grant.get("expires_in", 60)) / 2


class _MskTokens(AbstractTokenProvider):  # type: ignore[misc]
    def __init__(self, sasl: SaslSettings) -> None:
        try:
            from aws_msk_iam_sasl_signer import MSKAuthTokenProvider
        except ImportError:
            raise ConfigError("kafka.sasl: AWS_MSK_IAM needs the `msk` extra.") from None
        self._sign = MSKAuthTokenProvider.generate_auth_token
        self._region = sasl.region

    async def token(self) -> str:
        try:
            token, _expiry = await asyncio.to_thread(self._sign, self._region)
        except Exception as error:
            raise ConnectionError(
                f"no AWS credentials could sign the login ({type(error).__name__})"
            ) from None
        return str(token)
