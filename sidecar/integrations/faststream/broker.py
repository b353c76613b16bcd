"""A FastStream broker from the sidecar's config."""

from typing import Any

from faststream.kafka import KafkaBroker
from faststream.security import BaseSecurity, SASLOAuthBearer, SASLPlaintext, SASLScram256, SASLScram512

from sidecar.config.file import ConfigSource, load
from sidecar.kafka.security import client_arguments

_WITH_PASSWORD = {"PLAIN": SASLPlaintext, "SCRAM-SHA-256": SASLScram256, "SCRAM-SHA-512": SASLScram512}


def kafka_broker(config: ConfigSource = None, **options: Any) -> KafkaBroker:
    """A broker with the address and the login of the config's `kafka` section. `options` are `KafkaBroker`'s.

    Its producer waits for every in-sync replica, and is idempotent. FastStream's own default is neither.
    """
    client = client_arguments(load(config).kafka)
    presets: dict[str, Any] = {
        "security": _security(client),
        "sasl_oauth_token_provider": client.get("sasl_oauth_token_provider"),
        "acks": "all",
        "enable_idempotence": True,
    }
    return KafkaBroker(client["bootstrap_servers"], **(presets | options))


def _security(client: dict[str, Any]) -> BaseSecurity:
    tls = {"ssl_context": client["ssl_context"], "use_ssl": client["ssl_context"] is not None}
    mechanism = client.get("sasl_mechanism")
    if mechanism is None:
        return BaseSecurity(**tls)
    if mechanism == "OAUTHBEARER":
        return SASLOAuthBearer(**tls)
    return _WITH_PASSWORD[mechanism](client["sasl_plain_username"], client["sasl_plain_password"], **tls)
