"""The library changes nothing that the application around it would notice."""

import os
import subprocess
import sys

AIOKAFKA = """
import inspect, sys
import aiokafka, aiokafka.admin

def state():
    modules = [module for name, module in sys.modules.items() if name.startswith("aiokafka")]
    classes = [value for module in modules for value in vars(module).values() if inspect.isclass(value)]
    return {(owner, name): value for owner in modules + classes for name, value in vars(owner).items()}

before = state()
from sidecar import Emitter
with Emitter(config=CONFIG) as emitter:
    emitter.emit(output="Hello.")
after = state()
# aiokafka numbers its clients.
print([key for key, value in before.items() if after[key] is not value and type(value) is not int])
"""

LITELLM = """
import logging, os, warnings
from sidecar import Verifier
from sidecar.testing import Reply, ScriptedServer

lines, environment = [], dict(os.environ)
handler, logger = logging.Handler(), logging.getLogger("LiteLLM")
handler.emit = lambda record: lines.append(record.getMessage())
with ScriptedServer(Reply(status=400)) as server:
    verifier = Verifier("confidence", judges={"j": server.settings()})
    assert logger.level == logging.NOTSET
    logger.handlers, logger.propagate = [handler], False
    logger.setLevel(logging.DEBUG)
    verifier.verify(output="The text under test.")
    assert server.requests and not any("under test" in line for line in lines), lines

import litellm
logger.warning("The application's own line.")
assert lines[-1] == "The application's own line."
assert not (litellm.suppress_debug_info or litellm.disable_hf_tokenizer_download)
litellm.suppress_debug_info = True
assert litellm.suppress_debug_info
# litellm sets some variables of its own as it loads.
assert not [name for name in os.environ.keys() - environment if name.startswith(("LITELLM", "AIOHTTP"))]
warnings.showwarning = lambda message, *_: print("warned")
warnings.warn("Pydantic serializer warnings: field_name='content'")
"""


def output_of(program):
    env = {name: value for name, value in os.environ.items() if not name.startswith(("LITELLM", "AIOHTTP"))}
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, env=env)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_an_emitter_leaves_aiokafka_as_it_was(site):
    assert output_of(AIOKAFKA.replace("CONFIG", repr(site.config()))) == "[]\n"
    assert len(site.records("outputs")) == 1


def test_a_judge_call_is_silent_and_the_applications_own_use_of_litellm_is_not():
    assert output_of(LITELLM) == "warned\n"
