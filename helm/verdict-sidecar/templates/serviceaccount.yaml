{{- if and (eq .Values.mode "deployment") .Values.serviceAccount.create }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "verdict-sidecar.serviceAccount" . }}
  labels: {{- include "verdict-sidecar.labels" . | nindent 4 }}
  annotations: {{ toJson .Values.serviceAccount.annotations }}
{{- end }}
