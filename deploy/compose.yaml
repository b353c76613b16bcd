# A whole set-up on one machine, for trying things out. Every port is on loopback.
#   REVIEW_TOKEN=$(openssl rand -hex 16) docker compose -f deploy/compose.yaml up --build
name: verdict-sidecar

services:
  kafka:
    image: apache/kafka:4.1.0
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: HOST://:9092,INSIDE://:19092,CONTROLLER://:19093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,INSIDE://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:19093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "kafka:19092"]
      interval: 10s
      retries: 12

  sidecar:
    build: {context: .., dockerfile: deploy/Dockerfile, args: [MODELS]}
    image: verdict-sidecar:0.1.0
    depends_on:
      kafka: {condition: service_healthy}
    ports: ["127.0.0.1:8080:8080", "127.0.0.1:8081:8081"]
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    stop_grace_period: 45s
    volumes: ["./sidecar.yaml:/etc/sidecar/sidecar.yaml:ro"]
    environment:
      SIDECAR_CONFIG: /etc/sidecar/sidecar.yaml
      OTEL_EXPORTER_OTLP_ENDPOINT: http://collector:4319
      REVIEW_TOKEN: ${REVIEW_TOKEN:?set it to 16 or more characters, and sign in to the console with it}
      OPENAI_API_KEY:
      ANTHROPIC_API_KEY:

  collector:
    image: otel/opentelemetry-collector-contrib:0.166.0
    command: [--config, /etc/collector.yaml]
    depends_on:
      kafka: {condition: service_healthy}
    ports: ["127.0.0.1:4317:4317", "127.0.0.1:4318:4318"]
    volumes: ["./collector.yaml:/etc/collector.yaml:ro"]

  jaeger:
    image: jaegertracing/jaeger:2.10.0
    ports: ["127.0.0.1:16686:16686"]

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ./alerts.yaml:/etc/prometheus/alerts.yaml:ro

  grafana:
    image: grafana/grafana:12.1.0
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana/datasources.yaml:/etc/grafana/provisioning/datasources/sidecar.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/sidecar.yaml:ro
      - ./grafana/dashboard.json:/etc/grafana/dashboards/sidecar.json:ro
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/sidecar.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"

volumes:
  kafka:
