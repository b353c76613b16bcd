import os
import subprocess
import sys


def sidecar(*arguments, stdin="", env=None):
    """Runs the command as a user would."""
    command = [sys.executable, "-m", "sidecar", *map(str, arguments)]
    done = subprocess.run(
        command, input=stdin, capture_output=True, text=True, env={**os.environ, **(env or {})}
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done
