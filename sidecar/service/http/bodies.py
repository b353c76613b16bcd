"""Request bodies, within bounds of size and time."""

import asyncio
import gzip
import io
import zlib
from collections.abc import Callable

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request


def media_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


async def read_body(
    request: Request, limit: int, seconds: float, too_large: str, hold: Callable[[int], None] = lambda _: None
) -> bytes:
    """`limit` holds both before and after gzip is undone. `too_large` is what to say past it.

    `hold` is told the body's size as it grows, and may refuse it by raising.
    """
    encoding = request.headers.get("content-encoding", "identity").strip().lower()
    if encoding not in ("identity", "gzip"):
        raise HTTPException(415, "The only Content-Encoding taken is gzip.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise HTTPException(413, too_large)
    body = io.BytesIO()
    try:
        async with asyncio.timeout(seconds):
            async for chunk in request.stream():
                body.write(chunk)
                if body.tell() > limit:
                    raise HTTPException(413, too_large)
                hold(body.tell())
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "The body did not arrive whole in time.") from None
    if encoding == "identity":
        return body.getvalue()
    body.seek(0)
    try:
        unpacked = await asyncio.to_thread(gzip.GzipFile(fileobj=body).read, limit + 1)
    except (OSError, EOFError, zlib.error):
        raise HTTPException(400, "The body is not valid gzip.") from None
    if len(unpacked) > limit:
        raise HTTPException(413, too_large)
    hold(len(unpacked))
    return unpacked
