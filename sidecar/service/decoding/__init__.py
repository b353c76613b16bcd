"""From records to events and verdicts."""
