"""The names of spans, metrics and logs."""
