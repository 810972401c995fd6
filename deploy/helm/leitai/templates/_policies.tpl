{{/* The start of a policy that closes a component's pods to all that it does not go on to allow. */}}
{{- define "leitai.isolate" -}}
podSelector:
  matchLabels: {{- include "leitai.selector" . | nindent 4 }}
policyTypes: [Ingress, Egress]
{{- end -}}

{{/* A rule about our own pods. It takes the root context, "to" or "from", a component and a port. */}}
{{- define "leitai.rule" -}}
{{- $root := first . -}}
{{- $component := index . 2 -}}
- {{ index . 1 }}:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: {{ include "leitai.namespaceOf" (list $root $component) }}}
      podSelector:
        matchLabels: {{- include "leitai.selector" (eq $component "bots" | ternary (list $root) (list $root $component)) | nindent 10 }}
  ports: [{port: {{ last . }}}]
{{- end -}}

{{- define "leitai.toOutside" -}}
- to: {{ toJson .peers }}
  ports:
    {{- range .ports }}
    - port: {{ . }}
    {{- if $.udp }}
    - {port: {{ . }}, protocol: UDP}
    {{- end }}
    {{- end }}
{{- end -}}

{{- define "leitai.toDns" -}}
{{- include "leitai.toOutside" (merge (dict "udp" true) .Values.networkPolicy.dns) -}}
{{- end -}}

{{/* It takes a URL, and peers and ports. Without ports, the URL's own is allowed. */}}
{{- define "leitai.toUrl" -}}
{{- $url := first . | urlParse -}}
{{- $port := regexFind ":[0-9]+$" $url.host | trimPrefix ":" | default (eq $url.scheme "http" | ternary 80 443) -}}
{{- with last . -}}
{{- include "leitai.toOutside" (dict "peers" .peers "ports" (.ports | default (list $port))) -}}
{{- end -}}
{{- end -}}

{{- define "leitai.toS3" -}}
{{- include "leitai.toUrl" (list (.Values.storage.endpoint | default "https://amazon") .Values.networkPolicy.s3) -}}
{{- end -}}
