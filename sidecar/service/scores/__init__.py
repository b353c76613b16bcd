"""The `scores` role."""
