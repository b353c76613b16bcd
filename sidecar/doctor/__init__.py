"""Checks a set-up as the service would meet it, and changes nothing in Kafka."""
