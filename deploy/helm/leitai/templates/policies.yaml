{{- $all := include "leitai.wiring" . | fromYaml }}
{{- $outside := .Values.networkPolicy }}
{{- $hasPods := not .Values.metered.only }}

{{- /* Every connection between two of our pods. Each end's policy is made from the one list. */}}
{{- $flows := list (dict "from" "door" "to" "referee" "port" $all.services.referee.ports.seats) }}
{{- $flows = append $flows (dict "from" "web" "to" "door" "port" $all.services.door.ports.grpc) }}
{{- if $hasPods }}
  {{- $flows = append $flows (dict "from" "runner" "to" "bots" "port" $all.bots.port) }}
{{- end }}
{{- range $name, $wiring := $all.services }}
  {{- range $wiring.calls }}
    {{- $flows = append $flows (dict "from" $name "to" . "port" (get $all.services .).ports.control) }}
  {{- end }}
{{- end }}
{{- range $name, $seat := $all.bots.seats }}
  {{- $port := get (get $all.services $seat.service).ports $seat.port }}
  {{- $flows = append $flows (dict "from" $name "to" $seat.service "port" $port) }}
{{- end }}

{{- range $name := concat (keys $all.services) (keys $all.bots.seats) ($hasPods | ternary (list "bots") list) | sortAlpha }}
{{- $wiring := get $all.services $name | default dict }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "leitai.metadata" (list $ $name) | nindent 2 }}
spec:
  {{- if eq $name "bots" }}
  # Whatever its labels, a pod there can dial nothing unless another policy lets it.
  podSelector: {}
  policyTypes: [Ingress, Egress]
  {{- else }}
  {{- include "leitai.isolate" (list $ $name) | nindent 2 }}
  {{- end }}
  ingress:
    {{- range $flows }}
    {{- if eq .to $name }}
    {{- include "leitai.rule" (list $ "from" .from .port) | nindent 4 }}
    {{- end }}
    {{- end }}
    {{- range $port, $number := $wiring.ports }}
    {{- if or (eq $port "metrics") (hasKey $all.routes $port) }}
    - from: {{ (eq $port "metrics" | ternary $outside.prometheus $outside.visitors).peers | toJson }}
      ports: [{port: {{ $number }}}]
    {{- end }}
    {{- end }}
  egress:
    {{- range $flows }}
    {{- if eq .from $name }}
    {{- include "leitai.rule" (list $ "to" .to .port) | nindent 4 }}
    {{- end }}
    {{- end }}
    {{- if $wiring }}
    {{- include "leitai.toDns" $ | nindent 4 }}
    {{- end }}
    {{- if $wiring.stores }}
    {{- include "leitai.toOutside" $outside.database | nindent 4 }}
    {{- include "leitai.toS3" $ | nindent 4 }}
    {{- end }}
    {{- if and (eq $name "web") $.Values.oidc.issuer }}
    {{- include "leitai.toUrl" (list $.Values.oidc.issuer $outside.oidc) | nindent 4 }}
    {{- end }}
    {{- if and (eq $name "runner") $hasPods }}
    {{- include "leitai.toOutside" $outside.apiServer | nindent 4 }}
    {{- end }}
{{- end }}
