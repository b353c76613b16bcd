"""The client for OpenAI and servers that copy its API."""

import os

import httpx
from openai import AsyncOpenAI

from sidecar.judge.offline import AsyncHTTPHandler


class Connection:
    """A pool of our own, which can be closed without harm to an application that uses litellm too."""

    def __init__(self, api_base: str | None, api_key: str | None, timeout: httpx.Timeout) -> None:
        self._handler = AsyncHTTPHandler(timeout=timeout)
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
