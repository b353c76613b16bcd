module collector

go 1.26.8

require (
	github.com/open-telemetry/opentelemetry-collector-contrib/exporter/kafkaexporter v0.166.0
	go.opentelemetry.io/collector/confmap v1.73.0
	go.opentelemetry.io/collector/confmap/provider/envprovider v1.73.0
	go.opentelemetry.io/collector/confmap/provider/fileprovider v1.72.0
	go.opentelemetry.io/collector/exporter/otlpexporter v0.166.0
	go.opentelemetry.io/collector/otelcol v0.166.0
	go.opentelemetry.io/collector/receiver/otlpreceiver v0.166.0
	go.opentelemetry.io/collector/service v0.166.0
)
