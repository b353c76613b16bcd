"""Opens one connection to a broker, or says why that fails. The client's own errors do not."""

import ssl
from collections.abc import Mapping
from typing import Any

from aiokafka import errors

from sidecar.errors import SidecarError
from sidecar.kafka.internals import Connection, connect
from sidecar.kafka.security import NoToken

_SECONDS = 10


class BrokerError(SidecarError):
    """The broker refuses us, or lacks something that we need."""


class BrokerUnreachable(BrokerError):
    """Worth trying again."""


async def log_in(
    host: str, port: int, arguments: Mapping[str, Any]
) -> tuple[Connection, list[tuple[str, int]]]:
    """An open connection, and the addresses that the cluster advertises."""
    address, options = f"{host}:{port}", {**arguments, "request_timeout_ms": _SECONDS * 1000}
    del options["bootstrap_servers"]
    try:
        connection = await connect(host, port, **options)
    except (OSError, errors.KafkaError, ValueError) as error:
        raise _not_connected(address, error) from None
    try:
        # A broker that wants a login, or that rejected a token, shows it only at the first request.
        brokers = await connection.brokers()
        if not brokers and options.get("sasl_mechanism") == "OAUTHBEARER":
            raise errors.SaslAuthenticationFailed
    except BaseException as error:
        connection.close()
        if isinstance(error, errors.KafkaError | TimeoutError):
            raise _not_served(address, error, options.get("sasl_mechanism")) from None
        raise
    return connection, brokers


def _not_connected(address: str, error: Exception) -> BrokerError:
    if isinstance(error, NoToken):
        return (BrokerError if error.refused else BrokerUnreachable)(f"Cannot log in to Kafka: {error}.")
    if isinstance(error, errors.SaslAuthenticationFailed | errors.AuthenticationFailedError):
        return BrokerError(
            f"Kafka at {address} refused the login: check the user name and password in kafka.sasl."
        )
    if isinstance(error, errors.UnsupportedSaslMechanismError):
        return BrokerError(f"Kafka at {address} does not offer this kafka.sasl.mechanism.")
    if isinstance(error, errors.IllegalSaslStateError):
        return BrokerError(f"Kafka at {address} takes no login: remove kafka.sasl, or use its SASL port.")
    if isinstance(error, ssl.SSLCertVerificationError):
        return BrokerError(
            f"The certificate of {address} is not trusted ({error.verify_message.rstrip('.')}): "
            "check kafka.tls.ca_file and the broker's name."
        )
    # In TLS 1.3, the broker's verdict on our certificate comes after the handshake seems done.
    alert = str(getattr(error.__cause__ or error, "reason", ""))
    if "ALERT" in alert and ("CERTIFICATE" in alert or "UNKNOWN_CA" in alert):
        return BrokerError(
            f"Kafka at {address} wants a client certificate that it trusts: check kafka.tls.cert_file."
        )
    if isinstance(error, ssl.SSLError | errors.KafkaError | ConnectionResetError):
        return BrokerUnreachable(
            f"{address} closed the connection: check that kafka.tls is set if and only if that port uses TLS, "
            "with a cert_file if the broker asks for one."
        )
    cause = "no answer" if isinstance(error, TimeoutError) else getattr(error, "strerror", None) or error
    cause = "connection refused" if isinstance(error, ConnectionRefusedError) else cause
    return BrokerUnreachable(
        f"Cannot reach Kafka at {address} ({cause}). Check kafka.bootstrap_servers, or start `sidecar broker`."
    )


def _not_served(address: str, error: Exception, mechanism: str | None) -> BrokerError:
    """A broker that stops just now looks the same, so each of these is worth trying again."""
    if isinstance(error, TimeoutError) or mechanism not in (None, "OAUTHBEARER"):
        return BrokerUnreachable(f"Kafka at {address} took the connection, but does not answer.")
    if mechanism is None:
        return BrokerUnreachable(
            f"Kafka at {address} hung up, as it does when it wants a login: set kafka.sasl."
        )
    return BrokerUnreachable(
        f"Kafka at {address} did not accept the token: check kafka.sasl, and the audience, issuer and scope "
        "that the broker expects."
    )
