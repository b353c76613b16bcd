"""Runs a command for as long as its owner lives: `keeper.py OWNER_PID SCRATCH_FOLDER COMMAND...`.

An owner that gets SIGKILL cleans nothing up, so this small process does it. It imports only the
standard library, and is run as a script.
"""

import os
import shutil
import signal
import subprocess
import sys
import time


def keep(owner: int, scratch: str, command: list[str]) -> int:
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    signal.signal(signal.SIGTERM, lambda *_: child.terminate())
    while child.poll() is None:
        if os.getppid() != owner:
            child.kill()
            child.wait()
            if scratch:
                shutil.rmtree(scratch, ignore_errors=True)
        time.sleep(0.1)
    return child.returncode


if __name__ == "__main__":
    sys.exit(keep(int(sys.argv[1]), sys.argv[2], sys.argv[3:]))
