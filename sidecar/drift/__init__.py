"""Signals, and sequential tests on them."""
