"""`python -m sidecar.testing`: a scripted judge in a process of its own. It prints its URL."""

import argparse
import asyncio
import contextlib

from sidecar.testing.server import ScriptedServer

parser = argparse.ArgumentParser(prog="python -m sidecar.testing", description=__doc__)
parser.add_argument("--port", type=int, default=0, help="by default, a free one")
parser.add_argument("--latency", type=float, default=0.0, help="seconds before each reply")
parser.add_argument("--reply", action="append", default=[], help="used in turn; the last repeats")
arguments = parser.parse_args()

server = ScriptedServer(*arguments.reply, latency=arguments.latency, port=arguments.port)
server.keep_calls = False
print(server.url, flush=True)
with contextlib.suppress(KeyboardInterrupt):
    asyncio.run(server.serve(asyncio.Event()))
