"""The errors that the sidecar raises on purpose."""

import errno


class SidecarError(Exception):
    """Something the user must fix. Commands print the message, without a traceback."""


class ConfigError(SidecarError):
    """A setting is wrong, or names something that is missing."""


class InputError(SidecarError):
    """A record or a file cannot be read, or is past a limit."""


class CheckError(Exception):
    """A check could not be made. The stage's outcome is `error`, with this message as its reason.

    `code` is a short word from a fixed set, fit for a metric label.
    """

    def __init__(self, message: str, code: str = "error") -> None:
        super().__init__(message)
        self.code = code


def full_disk(error: BaseException) -> str | None:
    """What to tell the user, if the error means that there is no room for a file.

    Our SQLite databases are all temporary files. SQLite reports a quota as an I/O error, and a folder that it
    cannot write to as a file that it cannot open.
    """
    if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN")):
        return "The folder for temporary files is full or cannot be written to: make room, or set TMPDIR to another"
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"There is no room left for {error.filename or 'a file'}: make room, or for temporary files set TMPDIR"
    return None
