{{- with .Values.monitoring }}
{{- if .serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "leitai.labelled" (list $ "metrics" .labels) | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "leitai.selector" (list $ "metrics") | nindent 6 }}
  endpoints:
    - port: metrics
      interval: 15s
      relabelings:
        - sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_component]
          targetLabel: job
          replacement: {{ include "leitai.nameOf" (list $ "$1") }}
{{- end }}
{{- if .prometheusRule }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "leitai.labelled" (list $ "alerts" .labels) | nindent 2 }}
spec:
  {{- $.Files.Get "monitoring/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "leitai.labelled" (list $ "dashboard" .dashboardLabels) | nindent 2 }}
data:
  leitai.json: {{ $.Files.Get "monitoring/dashboard.json" | toJson }}
{{- end }}
{{- end }}

{{- define "leitai.labelled" -}}
{{- include "leitai.metadata" (initial .) }}
{{- with last . }}
{{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
