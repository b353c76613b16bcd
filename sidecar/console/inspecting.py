"""Inspects an uploaded export in a process of its own, so that it cannot slow or exhaust the service."""

import asyncio
import contextlib
import json
import pickle
import sys
from typing import Any

from fastapi import HTTPException, Request

from sidecar.config import Config
from sidecar.errors import InputError
from sidecar.service.http.bodies import read_body

_UPLOAD_SECONDS = 300
_WORK_SECONDS = 1800
_CHILD = "from sidecar.console.inspecting_child import main; main()"


class Inspector:
    """Takes one upload at a time, and gives its drift report."""

    def __init__(self, config: Config) -> None:
        self._config = config.model_copy(update={"chains": {}})
        self._busy = False
        self.max_mb = config.console.max_upload_mb
        self.too_large = (
            f"The export is over {self.max_mb} MB. If it is a zip, images may be most of it: unpack it, and upload "
            "only the conversations, such as conversations.json. `sidecar inspect` takes any size."
        )
        self.judge = next((judge.model for judge in config.judges.values()), None)
        """The model that text would be sent to."""

    async def inspect(self, request: Request, name: str, embeddings: bool, judge: bool) -> dict[str, Any]:
        """The `report`, and its `page`. The export goes through a pipe, and is not kept."""
        if self._busy:
            raise HTTPException(429, "Another export is being inspected. Try again in a moment.")
        self._busy = True
        try:
            export = await read_body(request, self.max_mb * 2**20, _UPLOAD_SECONDS, self.too_large)
            order = self._config, export, name, embeddings, judge
            answer = await _in_child(pickle.dumps(order), request)
        finally:
            self._busy = False
        if "error" in answer:
            raise InputError(answer["error"])
        return answer


async def _in_child(order: bytes, request: Request) -> dict[str, Any]:
    pipe = asyncio.subprocess.PIPE
    child = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-c", _CHILD, stdin=pipe, stdout=pipe, stderr=asyncio.subprocess.DEVNULL
    )
    # With the body read, all that can still come is word that the sender has left.
    answered, left = asyncio.create_task(child.communicate(order)), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([answered, left], timeout=_WORK_SECONDS, return_when=asyncio.FIRST_COMPLETED)
    finally:
        left.cancel()
        if not answered.done():
            with contextlib.suppress(ProcessLookupError):
                child.kill()
        output, _ = await answered
    if child.returncode:
        raise HTTPException(500, "The inspection did not finish. `sidecar inspect` on the file will say why.")
    answer: dict[str, Any] = json.loads(output)
    return answer
