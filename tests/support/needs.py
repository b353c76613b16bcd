import os

import pytest


def need(present, reason):
    """Skips a test that lacks an outside program or a heavy extra. In CI that is a failure."""
    if present:
        return
    if os.environ.get("CI"):
        pytest.fail(f"CI must provide this: {reason}")
    pytest.skip(reason)
