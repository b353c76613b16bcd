"""OTLP spans to events."""
