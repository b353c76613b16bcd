"""Checks that use a local model."""
