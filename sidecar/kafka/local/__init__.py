"""A real Apache Kafka on loopback, with nothing to install by hand."""

from sidecar.kafka.local.cluster import LocalKafka

__all__ = ["LocalKafka"]
