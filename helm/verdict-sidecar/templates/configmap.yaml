apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "verdict-sidecar.name" . }}
  labels: {{- include "verdict-sidecar.labels" . | nindent 4 }}
data:
  sidecar.yaml: {{ toJson .Values.config }}
