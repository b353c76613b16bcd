"""Checks that every dependency of both distributions resolves as a wheel on Linux and macOS, x86-64 and Arm."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LINUX = "x86_64-manylinux_2_36", "aarch64-manylinux_2_36"
MACOS = "x86_64-apple-darwin", "aarch64-apple-darwin"
UV = sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--python-version=3.11", "--only-binary=:all:"


def main():
    checks = [
        (file, system) for file in ("pyproject.toml", "lite/pyproject.toml") for system in LINUX + MACOS
    ]
    # The image and `make demo` install exactly these versions.
    checks += [("requirements/runtime.txt", system) for system in (*LINUX, MACOS[1])]
    for file, system in checks:
        environment = {**os.environ, "MACOSX_DEPLOYMENT_TARGET": "14.0"}
        command = [*UV, f"--python-platform={system}", ROOT / file]
        if subprocess.run(command, env=environment, stdout=subprocess.DEVNULL).returncode:
            sys.exit(f"{file} does not resolve to wheels on {system}.")
    print(f"All {len(checks)} resolve to wheels.")


if __name__ == "__main__":
    main()
