"""litellm, made to contact nothing of its own accord and to keep no record of a call. Import it from here."""

import json
import logging
import os
import uuid
import warnings
from datetime import datetime
from typing import Any

# Without the first four, importing litellm fetches lists from the internet and loads any `.env` it finds.
for _name, _value in {
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_OFFLINE_MODE": "true",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "LITELLM_MODE": "PRODUCTION",
    # A judge's `concurrency` is the limit. A wait for litellm's pool would count as the judge's time.
    "AIOHTTP_CONNECTOR_LIMIT": "65536",
    "AIOHTTP_CONNECTOR_LIMIT_PER_HOST": "65536",
}.items():
    os.environ.setdefault(_name, _value)

import litellm as litellm  # noqa: E402
from litellm._internal_context import is_internal_call  # noqa: E402
from litellm.litellm_core_utils.litellm_logging import Logging  # noqa: E402
from litellm.llms.custom_httpx.http_handler import AsyncHTTPHandler as AsyncHTTPHandler  # noqa: E402

litellm.suppress_debug_info = True
litellm.disable_hf_tokenizer_download = True
# Its log lines and warnings quote requests and replies.
logging.getLogger("LiteLLM").setLevel(logging.CRITICAL + 1)
QUOTING_WARNINGS = "(?s)Pydantic serializer warnings.*field_name='(content|token)'"
warnings.filterwarnings("ignore", QUOTING_WARNINGS)


class _Unlogged(Logging):  # type: ignore[misc]
    """An application's own litellm callbacks are not to see what a judge is sent."""

    received: Any = None

    def pre_call(self, *_: Any, **__: Any) -> None:
        pass

    def post_call(self, original_response: Any = None, *_: Any, **__: Any) -> None:
        # It is called with errors and coroutines too.
        if self.received is None and isinstance(original_response, str | dict):
            self.received = original_response


class _Unpriced(_Unlogged):
    def response_cost_calculator(self, *_: Any, **__: Any) -> None:
        pass


async def complete(priced: bool, **arguments: Any) -> Any:
    """Logging and pricing are half of litellm's CPU time, so it prices only when asked to."""
    record = (_Unlogged if priced else _Unpriced)(
        model=arguments["model"],
        messages=arguments["messages"],
        stream=False,
        call_type="acompletion",
        start_time=datetime.now(),
        litellm_call_id=uuid.uuid4().hex,
        function_id="",
    )
    record.update_environment_variables(litellm_params={}, optional_params={})
    internal = is_internal_call.set(True)
    try:
        return await litellm.acompletion(litellm_logging_obj=record, **arguments)
    except Exception:
        if response := _from_parts(record.received):
            return response
        raise
    finally:
        is_internal_call.reset(internal)


def _from_parts(received: Any) -> Any:
    """On most routes litellm raises on content that is a list of thinking and text parts. This reads the text."""
    try:
        body = json.loads(received) if isinstance(received, str) else received
        message = body["choices"][0]["message"]
        if not isinstance(parts := message["content"], list):
            return None
        message["content"] = "".join(part["text"] for part in parts if part["type"] == "text")
        return litellm.ModelResponse(
            model=body.get("model"), choices=body["choices"], usage=body.get("usage")
        )
    except (ValueError, LookupError, TypeError):
        return None
