"""What replicas share through Kafka."""
