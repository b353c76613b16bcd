"""The review console and its HTTP API."""
