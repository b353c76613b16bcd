{{- define "verdict-sidecar.name" -}}
{{- $name := ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name) (contains .Chart.Name .Release.Name) -}}
{{- /* Leaves room for a role's name within 63 characters. */ -}}
{{- $name | trunc 54 | trimSuffix "-" -}}
{{- end }}

{{- define "verdict-sidecar.selector" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "verdict-sidecar.labels" -}}
{{ include "verdict-sidecar.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "verdict-sidecar.serviceAccount" -}}
{{- .Values.serviceAccount.name | default (ternary (include "verdict-sidecar.name" .) "default" .Values.serviceAccount.create) -}}
{{- end }}
