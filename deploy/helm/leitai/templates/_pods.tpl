{{/* What every pod of ours has. It takes the root context, and the pod's own values. */}}
{{- define "leitai.pod" -}}
# Or Kubernetes would set variables such as LEITAI_WEB_PORT.
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: {type: RuntimeDefault}
{{- include "leitai.placement" . }}
{{- end -}}

{{- define "leitai.placement" -}}
{{- range $key, $value := pick (last .) "nodeSelector" "tolerations" "priorityClassName" "runtimeClassName" }}
{{- if $value }}
{{ $key }}: {{ toJson $value }}
{{- end }}
{{- end }}
{{- with (first .).Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- end -}}

{{/* It takes a dict: root, name, wiring, resources, and env, of plain values. */}}
{{- define "leitai.container" -}}
name: {{ .name }}
image: {{ include "leitai.image" (list .root (and .wiring.engines .root.Values.engines | empty | ternary "services" "engines")) | quote }}
imagePullPolicy: {{ .root.Values.image.pullPolicy }}
args: {{ .wiring.args | default (list "serve" .name) | toJson }}
env:
  {{- include "leitai.env" . | trim | nindent 2 }}
resources: {{ toJson .resources }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
volumeMounts:
  - {name: scratch, mountPath: /tmp}
  - {name: {{ .name }}, mountPath: /run/leitai, readOnly: true}
{{- end -}}

{{- define "leitai.env" -}}
{{- $values := .root.Values -}}
{{- $services := (.root.Files.Get "wiring.yaml" | fromYaml).services -}}
{{- $plain := dict "LEITAI_HOME" "/tmp/home" -}}
{{- range .wiring.calls -}}
  {{- $address := include "leitai.address" (list $.root . (get $services .).ports.control) -}}
  {{- $_ := set $plain (printf "LEITAI_%s" . | upper | replace "-" "_") $address -}}
{{- end -}}
{{- if and $values.tls.secretName (or .wiring.calls (.wiring.ports).control) -}}
  {{- $_ := set $plain "LEITAI_SERVICE_TLS" "/run/leitai/tls" -}}
{{- end -}}
{{- if and .wiring.engines $values.engines -}}
  {{- $_ := set $plain "LEITAI_ENGINE" (join " " $values.engines) -}}
{{- end -}}
{{- range $name, $value := mergeOverwrite $plain (.wiring.env | default dict) (.env | default dict) }}
{{- if not (hasKey ($.wiring.own | default dict) $name) }}
- {name: {{ $name }}, value: {{ quote $value }}}
{{- end }}
{{- end }}
{{- range $name, $field := .wiring.own }}
- {name: {{ $name }}, valueFrom: {fieldRef: {fieldPath: {{ $field }}}}}
{{- end }}
{{- range $name, $key := .wiring.secrets }}
- {name: {{ $name }}, valueFrom: {secretKeyRef: {name: {{ quote $values.secretName }}, key: {{ $key }}}}}
{{- end }}
{{- if and (eq .name "web") $values.oidc.issuer }}
- {name: LEITAI_OIDC_CLIENT_SECRET, valueFrom: {secretKeyRef: {name: {{ quote $values.secretName }}, key: oidc-client-secret}}}
{{- end }}
{{- if .wiring.stores }}
{{- range list "AWS_ACCESS_KEY_ID" "AWS_SECRET_ACCESS_KEY" }}
- {name: {{ . }}, valueFrom: {secretKeyRef: {name: {{ quote $values.secretName }}, key: {{ lower . | replace "_" "-" }}, optional: true}}}
{{- end }}
{{- end }}
{{- end -}}

{{/* A container's /run/leitai. It is a whole volume, so that a change to a Secret reaches it. */}}
{{- define "leitai.files" -}}
{{- $values := .root.Values -}}
name: {{ .name }}
projected:
  defaultMode: 0440
  sources:
    {{- range .wiring.files }}
    - secret:
        name: {{ quote $values.secretName }}
        items: [{key: {{ . }}, path: {{ . }}}]
    {{- end }}
    {{- if (.wiring.secrets).LEITAI_DATABASE }}
    - secret:
        name: {{ quote $values.secretName }}
        items: [{key: database-ca.crt, path: database-ca.crt}]
        optional: true
    {{- end }}
    {{- if and $values.tls.secretName (or .wiring.calls (.wiring.ports).control) }}
    - secret:
        name: {{ quote $values.tls.secretName }}
        items:
          - {key: ca.crt, path: tls/ca.crt}
          {{- if (.wiring.ports).control }}
          - {key: tls.crt, path: tls/tls.crt}
          - {key: tls.key, path: tls/tls.key}
          {{- end }}
    {{- end }}
    {{- if and (eq .name "runner") (not $values.metered.only) }}
    - configMap:
        name: {{ include "leitai.nameOf" (list .root "runner") }}
    {{- end }}
{{- end -}}
