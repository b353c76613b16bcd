{{- if eq .Values.mode "deployment" }}
{{- $settings := include "verdict-sidecar.settings" . | fromYaml }}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "verdict-sidecar.name" . }}-metrics
  labels:
    {{- include "verdict-sidecar.labels" . | nindent 4 }}
    app.kubernetes.io/component: metrics
spec:
  clusterIP: None
  {{- /* A Pod that is not ready has the metrics that matter most. */}}
  publishNotReadyAddresses: true
  selector: {{- include "verdict-sidecar.selector" . | nindent 4 }}
  ports:
    - {name: http, port: {{ $settings.httpPort }}, targetPort: sidecar-http}
{{- if and .Values.console.expose (has "review" $settings.roles) }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "verdict-sidecar.name" . }}-console
  labels: {{- include "verdict-sidecar.labels" . | nindent 4 }}
spec:
  selector:
    {{- include "verdict-sidecar.selector" . | nindent 4 }}
    app.kubernetes.io/component: {{ ternary "review" "all" .Values.perRole }}
  ports:
    - {name: console, port: {{ .Values.ports.console }}, targetPort: console}
{{- end }}
{{- if .Values.gate.expose }}
{{- if not (has "verify" $settings.roles) }}{{ fail "gate.expose needs the verify role." }}{{ end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "verdict-sidecar.name" . }}-gate
  labels: {{- include "verdict-sidecar.labels" . | nindent 4 }}
spec:
  selector:
    {{- include "verdict-sidecar.selector" . | nindent 4 }}
    app.kubernetes.io/component: {{ ternary "verify" "all" .Values.perRole }}
  ports:
    - {name: gate, port: {{ .Values.ports.gate }}, targetPort: gate}
{{- end }}
{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "verdict-sidecar.name" . }}
  labels: {{ merge (include "verdict-sidecar.labels" . | fromYaml) .Values.serviceMonitor.labels | toJson }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      {{- include "verdict-sidecar.selector" . | nindent 6 }}
      app.kubernetes.io/component: metrics
  endpoints:
    - {port: http, interval: {{ .Values.serviceMonitor.interval }}}
{{- end }}
{{- end }}
