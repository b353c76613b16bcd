"""Signs requests as the Standard Webhooks specification says, so that its libraries can verify them."""

import base64
import binascii
import hmac

from sidecar.errors import ConfigError

_PREFIX = "whsec_"
_LEAST_BYTES = 16


def key_of(secret: str, variable: str) -> bytes:
    try:
        key = (
            base64.b64decode(secret.removeprefix(_PREFIX), validate=True)
            if secret.startswith(_PREFIX)
            else secret.encode()
        )
    except (binascii.Error, ValueError):
        key = b""
    if len(key) < _LEAST_BYTES:
        raise ConfigError(
            f"{variable} must hold `{_PREFIX}` and then at least {_LEAST_BYTES} bytes in base64."
        )
    return key


def headers(key: bytes | None, message_id: str, body: bytes, now: float) -> dict[str, str]:
    """The time is that of the try, since a receiver refuses old signatures."""
    found = {"webhook-id": message_id, "webhook-timestamp": str(int(now))}
    if key:
        signature = hmac.digest(key, f"{message_id}.{int(now)}.".encode() + body, "sha256")
        found["webhook-signature"] = f"v1,{base64.b64encode(signature).decode()}"
    return found
