"""Verifies stored events again, beside the running service."""
