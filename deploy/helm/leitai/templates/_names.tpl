{{/* Monitoring finds the services by the word "leitai". There is room left for the longest suffix. */}}
{{- define "leitai.name" -}}
{{- $name := .Release.Name | trunc 40 | trimSuffix "-" -}}
{{- contains "leitai" $name | ternary $name (printf "%s-leitai" $name) -}}
{{- end -}}

{{- define "leitai.botNamespace" -}}
{{- .Values.bots.namespace | default (printf "%s-bots" .Release.Namespace) -}}
{{- end -}}

{{/* The rest take a list: the root context, and then a name. */}}

{{- define "leitai.nameOf" -}}
{{- include "leitai.name" (first .) }}-{{ last . }}
{{- end -}}

{{/* What is named "bots" or "bot-..." belongs in the bots' namespace. */}}
{{- define "leitai.namespaceOf" -}}
{{- $root := first . -}}
{{- hasPrefix "bot" (last .) | ternary (include "leitai.botNamespace" $root) $root.Release.Namespace | quote -}}
{{- end -}}

{{/* It takes a port too. */}}
{{- define "leitai.address" -}}
{{- $root := first . -}}
{{- include "leitai.nameOf" (initial .) }}.{{ $root.Release.Namespace }}.svc:{{ last . }}
{{- end -}}

{{- define "leitai.image" -}}
{{- $root := first . -}}
{{- with $root.Values.image -}}
{{- trimSuffix "/" .registry }}/{{ get . (last $) }}:{{ .tag | default $root.Chart.AppVersion }}
{{- end -}}
{{- end -}}

{{/* With no name, it selects all of the release's pods. */}}
{{- define "leitai.selector" -}}
app.kubernetes.io/name: leitai
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
{{- range rest . }}
app.kubernetes.io/component: {{ . }}
{{- end }}
{{- end -}}

{{- define "leitai.metadata" -}}
{{- $root := first . -}}
name: {{ include "leitai.nameOf" . }}
namespace: {{ include "leitai.namespaceOf" . }}
labels:
  {{- include "leitai.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ $root.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ $root.Release.Service }}
{{- end -}}
