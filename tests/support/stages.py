"""Functions for the `predicate` stage, which a service in another process can import."""

import asyncio
import os
import time
from pathlib import Path


async def hangs_when_told(output):
    if output == "hang" and os.environ.get("HANG"):
        await asyncio.Event().wait()
    return True


async def sleeps(output):
    await asyncio.sleep(float(output))
    return True


def blocks(output):
    time.sleep(float(output))
    return True


async def waits_for_file(output):
    while not Path(output).exists():
        await asyncio.sleep(0.02)
    return True
