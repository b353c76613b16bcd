"""Checks that use no model."""
