"""What people are told, and when. It holds no Kafka and no HTTP."""
