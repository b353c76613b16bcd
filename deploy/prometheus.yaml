global: {scrape_interval: 15s, evaluation_interval: 15s}
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: verdict-sidecar
    static_configs:
      - targets: ["sidecar:8080"]
