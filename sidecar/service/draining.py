"""Which checks a hand-over waits for. While it waits, no partition of the group is read."""

import asyncio
from collections.abc import Iterable

from sidecar.chain.run import Run

_LOOK_SECONDS = 0.05


def cancel_unpaid(checks: Iterable[tuple[asyncio.Task[None], Run | None]]) -> None:
    """Leaves to the next owner all that only wait for a judge, also those whose call fails from now on."""
    left = []
    for task, run in checks:
        if run is None or (run.chain.spends and not run.has_spent):
            task.cancel()
        elif not task.done():
            left.append((task, run))
    if left:
        asyncio.get_running_loop().call_later(_LOOK_SECONDS, cancel_unpaid, left)
