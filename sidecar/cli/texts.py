"""Plain text that a command takes from a file or from standard input."""

import sys
from pathlib import Path

from sidecar.errors import InputError

MAX_BYTES = 8 * 2**20


def read_text(origin: Path | str) -> str:
    """`-` is standard input. The line break that ends a file is no part of its text."""
    name = "standard input" if str(origin) == "-" else str(origin)
    try:
        if str(origin) == "-":
            data = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            with Path(origin).open("rb") as file:
                data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise InputError(f"{name}: a text can be at most {MAX_BYTES >> 20} MB.")
        # UTF-16 without a byte order mark would decode, and no rule would see a word in it.
        if b"\0" in data:
            raise InputError(f"{name}: holds NUL bytes, so it is binary or UTF-16; save it as UTF-8 text.")
        return data.decode("utf-8-sig").replace("\r\n", "\n").rstrip("\n")
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}.") from None
    except UnicodeError:
        raise InputError(f"{name}: not UTF-8 text; save it as UTF-8.") from None
