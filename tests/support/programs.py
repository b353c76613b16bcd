"""The outside programs that `.ci/tools` installs."""

import os
import shutil
import subprocess
from pathlib import Path

from tests.support.needs import need

ROOT = Path(__file__).resolve().parents[2]


def program(name):
    folders = [str(ROOT / ".tools/conda/bin"), str(ROOT / ".tools"), os.environ["PATH"]]
    found = shutil.which(name, path=os.pathsep.join(folders))
    need(found, f"{name}: see .ci/tools")
    return found


def run(name, *arguments, env=None, ok=True):
    """Its output, or with `ok=False` its complaint."""
    command = [program(name), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env={**os.environ, **(env or {})})
    assert (done.returncode == 0) == ok, done.stdout + done.stderr
    return done.stdout if ok else done.stderr
