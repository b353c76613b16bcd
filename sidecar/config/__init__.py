"""The config file, and the engine built from it."""

from sidecar.config.file import load
from sidecar.config.settings import Config

__all__ = ["Config", "load"]
