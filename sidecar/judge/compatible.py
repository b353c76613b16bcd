"""The client for OpenAI and servers that copy its API, some of which answer in a form that litellm drops."""

import json
import os
from typing import Any

import httpx
from openai import AsyncOpenAI

from sidecar.judge.offline import AsyncHTTPHandler


class Connection:
    """A pool of our own, which can be closed without harm to an application that uses litellm too."""

    def __init__(self, api_base: str | None, api_key: str | None, timeout: httpx.Timeout) -> None:
        self._handler = AsyncHTTPHandler(timeout=timeout, event_hooks={"response": [_flatten]})
        # A redirect would take the text to a host that the config does not name.
        self._handler.client.follow_redirects = False
        self.client = AsyncOpenAI(
            api_key=api_key,
            base_url=api_base or os.environ.get("OPENAI_BASE_URL") or os.environ.get("OPENAI_API_BASE"),
            http_client=self._handler.client,
            timeout=timeout,
            max_retries=0,
        )
        # The SDK imports its chat resources on first use, which would stall the event loop.
        self.client.chat.completions.with_raw_response  # noqa: B018

    async def aclose(self) -> None:
        await self._handler.close()


async def _flatten(response: httpx.Response) -> None:
    """Content that is a list of thinking and text parts becomes its text."""
    if response.status_code != 200 or b'"type"' not in await response.aread():
        return
    try:
        body = response.json()
        message = body["choices"][0]["message"]
        parts: list[dict[str, Any]] = message["content"]
        if isinstance(parts, list):
            message["content"] = "".join(part["text"] for part in parts if part["type"] == "text")
            response._content = json.dumps(body).encode()
    except (ValueError, LookupError, TypeError):
        return
