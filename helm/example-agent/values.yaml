image: python:3.11-slim-bookworm

verdict-sidecar:
  mode: sidecar
  kafka:
    bootstrapServers: kafka:9092
  config: |
    chains:
      replies:
        stages: [secrets, pii, figures]
