"""The errors that the sidecar raises on purpose."""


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
