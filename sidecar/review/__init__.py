"""Queues of verdicts for people to settle."""
