"""litellm, made to contact nothing of its own accord and to keep no record of a call. Import it from here.

An application may use litellm too, so what is silenced here is silenced only inside `quietly`.
"""

import contextlib
import json
import logging
import os
import re
import sys
import uuid
import warnings
from collections.abc import Iterator
from contextvars import ContextVar
from datetime import datetime
from types import ModuleType
from typing import Any

from sidecar.judge.faults import classify

# litellm reads these as it loads. Without the first four, it fetches lists and loads any `.env` that it finds.
_WHILE_LOADING = {
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_OFFLINE_MODE": "true",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "LITELLM_MODE": "PRODUCTION",
    # A judge's `concurrency` is the limit. A wait for litellm's pool would count as the judge's time.
    "AIOHTTP_CONNECTOR_LIMIT": "65536",
    "AIOHTTP_CONNECTOR_LIMIT_PER_HOST": "65536",
}

if "litellm" not in sys.modules:
    _unset = _WHILE_LOADING.keys() - os.environ.keys()
    os.environ.update({name: _WHILE_LOADING[name] for name in _unset})
    try:
        from litellm.anthropic_beta_headers_manager import _load_beta_headers_config

        _load_beta_headers_config()
    finally:
        for _name in _unset:
            del os.environ[_name]

import litellm as litellm  # noqa: E402
from litellm._internal_context import is_internal_call  # noqa: E402
from litellm.litellm_core_utils.litellm_logging import Logging  # noqa: E402
from litellm.llms.custom_httpx.http_handler import AsyncHTTPHandler as AsyncHTTPHandler  # noqa: E402

_ours = ContextVar("sidecar_calls_litellm", default=False)


def _on_for_us(name: str) -> property:
    """One of litellm's switches. Everyone else reads and sets the module's own value."""
    return property(
        lambda module: _ours.get() or vars(module)[name],
        lambda module, value: vars(module).update({name: value}),
        lambda module: vars(module).pop(name),
    )


class _Switches(ModuleType):
    suppress_debug_info = _on_for_us("suppress_debug_info")
    disable_hf_tokenizer_download = _on_for_us("disable_hf_tokenizer_download")


class _QuotingWarnings:
    """In place of a warning filter's regular expression."""

    pattern = "(?s)Pydantic serializer warnings.*field_name='(content|token)'"

    def match(self, message: str) -> bool:
        return _ours.get() and re.match(self.pattern, message) is not None


# Its log lines and warnings quote requests and replies.
_WARNINGS: Any = ("ignore", _QuotingWarnings(), Warning, None, 0)
logging.getLogger("LiteLLM").addFilter(lambda _: not _ours.get())
litellm.__class__ = _Switches


@contextlib.contextmanager
def quietly() -> Iterator[None]:
    """In this task, litellm logs, prints and downloads nothing, and runs none of the application's callbacks."""
    # `catch_warnings` and `resetwarnings` drop filters.
    if _WARNINGS not in warnings.filters:
        warnings.filters.insert(0, _WARNINGS)  # type: ignore[attr-defined]
    ours, internal = _ours.set(True), is_internal_call.set(True)
    try:
        yield
    finally:
        is_internal_call.reset(internal)
        _ours.reset(ours)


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
    """Logging and pricing are half of litellm's CPU time, so it prices only when asked to.

    Raises `JudgeFault`.
    """
    with quietly():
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
        try:
            return await litellm.acompletion(litellm_logging_obj=record, **arguments)
        except Exception as error:
            if response := _from_parts(record.received):
                return response
            raise classify(error, record.received) from None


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
