"""The `notify` role."""
