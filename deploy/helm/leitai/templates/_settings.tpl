{{/* The variables that follow from the values. It takes the root context, a name and its wiring. */}}
{{- define "leitai.settings" -}}
{{- $root := first . -}}
{{- $name := index . 1 -}}
{{- with $root.Values -}}
LEITAI_BIND: 0.0.0.0
LEITAI_LOG_FORMAT: {{ .logFormat }}
LEITAI_DRAIN_SECONDS: "{{ .drainSeconds }}"

{{- if (last $).stores }}
LEITAI_MIGRATE: "false"
LEITAI_BLOBS: {{ quote .storage.blobs }}
AWS_REGION: {{ quote .storage.region }}
{{- with .storage.endpoint }}
AWS_ENDPOINT_URL: {{ quote . }}
{{- end }}
{{- end }}

{{- if and (eq $name "referee") .ingress.host }}
LEITAI_DOOR_ADDRESS: {{ .ingress.host }}:443
LEITAI_DOOR_URL: wss://{{ .ingress.host }}
{{- end }}

{{- if and (has $name (list "ladder" "runner")) .metered.only }}
LEITAI_METERED_ONLY: "true"
{{- end }}

{{- if and (eq $name "runner") .metered.only }}
LEITAI_JOBS: "{{ .metered.jobs }}"
{{- else if eq $name "runner" }}
LEITAI_PODS: "{{ .bots.podsPerRunner }}"
{{- end }}

{{- if eq $name "web" }}
{{- $door := ($root.Files.Get "wiring.yaml" | fromYaml).services.door }}
LEITAI_DOOR: {{ include "leitai.address" (list $root "grpc" $door.ports.grpc) }}
{{- end }}

{{- if and (eq $name "web") .ingress.host }}
LEITAI_PUBLIC_URL: https://{{ .ingress.host }}
LEITAI_PROXY: {{ join " " .ingress.proxies | quote }}
{{- end }}

{{- if and (eq $name "web") .oidc.issuer }}
LEITAI_OIDC_ISSUER: {{ quote .oidc.issuer }}
LEITAI_OIDC_CLIENT_ID: {{ quote .oidc.clientId }}
LEITAI_OIDC_DOMAIN: {{ join " " .oidc.domains | quote }}
LEITAI_OIDC_LABEL: {{ quote .oidc.label }}
{{- end }}

{{- if eq $name "door" }}
{{- $referee := ($root.Files.Get "wiring.yaml" | fromYaml).services.referee }}
LEITAI_REFEREES: {{ include "leitai.address" (list $root "seats" $referee.ports.seats) }}
{{- end }}
{{- end -}}
{{- end -}}
