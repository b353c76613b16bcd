"""The HTTP APIs of Phoenix and Langfuse. Both update a score that is sent again, so a retry adds none."""

import base64
import contextlib
import os
from collections.abc import Sequence
from typing import Any, Protocol

import orjson

from sidecar.scores.score import Score
from sidecar.scores.settings import ScoreSettings
from sidecar.service.shared.posting import Poster, Reply, required


class Server(Protocol):
    """Making one reads its keys, so that a missing one shows at the start."""

    async def send(self, poster: Poster, scores: Sequence[Score]) -> int:
        """Gives how many the server refused for good. Raises `Undelivered` if all are to be sent again."""


class Phoenix:
    """Writes span annotations."""

    def __init__(self, settings: ScoreSettings) -> None:
        self._url, self._headers = f"{settings.url}/v1/span_annotations", {}
        variable = settings.key_env or "PHOENIX_API_KEY"
        if settings.key_env or os.environ.get(variable):
            self._headers = {"authorization": f"Bearer {required(variable, 'a Phoenix API key')}"}

    async def send(self, poster: Poster, scores: Sequence[Score]) -> int:
        """With `sync`, Phoenix answers once they are stored, but refuses all if it lacks one span.

        Without, it keeps an annotation in memory until the span arrives, for up to ten minutes.
        """
        reply = await self._post(poster, scores, sync=True)
        missing = {
            each.span_id for each in scores if reply.status == 404 and each.span_id.encode() in reply.body
        }
        if not missing:
            reply.accept()
            return 0
        if present := [score for score in scores if score.span_id not in missing]:
            (await self._post(poster, present, sync=True)).accept()
        (
            await self._post(poster, [score for score in scores if score.span_id in missing], sync=False)
        ).accept()
        return 0

    async def _post(self, poster: Poster, scores: Sequence[Score], sync: bool) -> Reply:
        annotations = [
            {
                "span_id": score.span_id,
                "name": score.name,
                "annotator_kind": score.annotator,
                "identifier": score.id,
                "result": {"label": score.label, "score": score.value, "explanation": score.explanation},
                "metadata": score.metadata,
            }
            for score in scores
        ]
        url = f"{self._url}?sync={str(sync).lower()}"
        return await poster.post(url, orjson.dumps({"data": annotations}), self._headers)


class Langfuse:
    """Writes categorical scores. Langfuse takes a score before its observation, and joins them later."""

    def __init__(self, settings: ScoreSettings) -> None:
        self._url, self._environment = f"{settings.url}/api/public/scores", settings.environment
        public = required(settings.public_key_env, "the Langfuse project's public key")
        secret = required(settings.key_env or "LANGFUSE_SECRET_KEY", "the Langfuse project's secret key")
        self._headers = {"authorization": f"Basic {base64.b64encode(f'{public}:{secret}'.encode()).decode()}"}

    async def send(self, poster: Poster, scores: Sequence[Score]) -> int:
        reply = await poster.post(self._url, orjson.dumps(list(map(self._body, scores))), self._headers)
        reply.accept()
        # 207 means that some were refused, and that the batch is not to be sent again.
        if reply.status != 207:
            return 0
        with contextlib.suppress(ValueError, LookupError, TypeError):
            return min(max(int(orjson.loads(reply.body)["rejected"]), 0), len(scores))
        return len(scores)

    def _body(self, score: Score) -> dict[str, Any]:
        body = {
            "id": score.id,
            "traceId": score.trace_id,
            "observationId": score.span_id,
            "name": score.name,
            "value": score.label,
            "dataType": "CATEGORICAL",
            "timestamp": score.time,
            "comment": score.explanation,
            "metadata": score.metadata,
            "environment": self._environment,
        }
        return {key: value for key, value in body.items() if value is not None}


def server_of(settings: ScoreSettings) -> Server:
    return Phoenix(settings) if settings.format == "phoenix" else Langfuse(settings)
