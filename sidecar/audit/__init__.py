"""A tamper-evident trail."""
