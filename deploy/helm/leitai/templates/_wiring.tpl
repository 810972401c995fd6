{{/* wiring.yaml, less what only bots' pods need if the runners are metered-only. */}}
{{- define "leitai.wiring" -}}
{{- $all := .Files.Get "wiring.yaml" | fromYaml -}}
{{- if .Values.metered.only -}}
  {{- $_ := unset $all.services.runner.ports "admission" -}}
  {{- $_ = unset $all.services.runner.env "LEITAI_POD_TEMPLATE" -}}
  {{- $_ = set $all.bots "seats" dict -}}
{{- end -}}
{{- toYaml $all -}}
{{- end -}}
