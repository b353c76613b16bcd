apiVersion: 1
providers:
  - {name: verdict-sidecar, type: file, options: {path: /etc/grafana/dashboards}}
