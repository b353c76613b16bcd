"""The `verify` role: events in, verdicts out."""
