"""Keeps model libraries from reporting home."""

import os


def silence_telemetry() -> None:
    """Call it before importing the hub's client or ONNX Runtime: both read these as they load."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
