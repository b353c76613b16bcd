"""The `review` role, and the client through which consoles and commands work its queues."""

from sidecar.service.review.worker import role

__all__ = ["role"]
