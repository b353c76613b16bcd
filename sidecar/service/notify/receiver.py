"""One webhook: its URL and its secret, from the environment, and the request that a digest becomes."""

import os
import time

import orjson

from sidecar.errors import ConfigError
from sidecar.notify import messages, signing
from sidecar.notify.digest import Digest
from sidecar.notify.settings import ReceiverSettings
from sidecar.options import is_http_url
from sidecar.service.shared.posting import Poster, required
from sidecar.telemetry.logs import log

_USUAL_SECRET = "NOTIFY_SECRET"


class Receiver:
    """Making one reads its variables, so that a missing one shows at the start."""

    def __init__(self, settings: ReceiverSettings, console: str) -> None:
        self.name, self.events, self.every = settings.url_env, settings.events, settings.every
        self._console = console
        self._body = messages.as_slack if settings.format == "slack" else messages.as_json
        self._url = required(self.name, "the URL of a webhook")
        if not is_http_url(self._url):
            raise ConfigError(f"{self.name} must hold a URL that begins with https:// or http://.")
        self._key, variable = None, settings.secret_env or _USUAL_SECRET
        if settings.secret_env or os.environ.get(variable):
            self._key = signing.key_of(required(variable, "the secret that signs notifications"), variable)
        elif settings.format == "json":
            log.warning(f"notifications are not signed: set {_USUAL_SECRET}", receiver=self.name)

    async def send(self, poster: Poster, digest: Digest) -> None:
        body = orjson.dumps(self._body(digest, self._console))
        headers = signing.headers(self._key, digest.id, body, time.time())
        (await poster.post(self._url, body, headers)).accept()
