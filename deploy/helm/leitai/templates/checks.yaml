{{- /* It makes nothing. These are the mistakes that the schema cannot see, or cannot explain. */ -}}
{{- if not .Values.image.registry -}}
  {{- fail "Say where the images are, with --set image.registry=registry.example.org/arena. deploy/Dockerfile builds them." -}}
{{- end -}}
{{- if not .Values.storage.blobs -}}
  {{- fail "Name a bucket, with --set storage.blobs=s3://BUCKET/PREFIX." -}}
{{- end -}}
{{- if .Values.metered.only -}}
  {{- range $key, $value := pick .Values.bots "runtimeClassName" "nodeSelector" "tolerations" "priorityClassName" -}}
    {{- if $value -}}
      {{- fail (printf "Move bots.%s to services.runner.%s: with metered.only, bots run in the runners' pods." $key $key) -}}
    {{- end -}}
  {{- end -}}
{{- else if eq (include "leitai.botNamespace" .) .Release.Namespace -}}
  {{- fail "Set bots.namespace to another than the release's: whoever may make pods in a namespace can read its Secrets." -}}
{{- end -}}
{{- with .Values.ingress -}}
  {{- if or (.gateway).name (.gateway).namespace (.gateway).sectionName -}}
    {{- /* With no listener named, a route would be served over plain HTTP too. */ -}}
    {{- if not (and .host .gateway.name .gateway.sectionName) -}}
      {{- fail "For a Gateway, set ingress.host, ingress.gateway.name, and ingress.gateway.sectionName, which names its HTTPS listener." -}}
    {{- else if or .className .tlsSecretName -}}
      {{- fail "Clear ingress.className and ingress.tlsSecretName, which are for Ingresses. A Gateway has its own class and certificate." -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- with .Values.oidc -}}
  {{- if and (or .issuer .clientId .domains .label) (not (and .issuer .clientId)) -}}
    {{- fail "Set both oidc.issuer and oidc.clientId, or none of oidc's values." -}}
  {{- end -}}
{{- end -}}
{{- if hasKey (.Values.services.web.env | default dict) "LEITAI_OIDC_CLIENT_SECRET" -}}
  {{- fail "Take LEITAI_OIDC_CLIENT_SECRET out of services.web.env. It is the key oidc-client-secret of the Secret." -}}
{{- end -}}

{{- $wiring := .Files.Get "wiring.yaml" | fromYaml -}}
{{- range $name, $own := .Values.services -}}
  {{- if and ($own.autoscaling).enabled (lt (int $own.autoscaling.maxReplicas) (int $own.replicas)) -}}
    {{- fail (printf "Raise services.%s.autoscaling.maxReplicas to at least its replicas, %v." $name $own.replicas) -}}
  {{- end -}}
  {{- range $variable, $key := (get $wiring.services $name).secrets -}}
    {{- if hasKey ($own.env | default dict) $variable -}}
      {{- fail (printf "Take %s out of services.%s.env. It is the key %s of the Secret." $variable $name $key) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}

{{- $keys := list -}}
{{- range concat (values $wiring.services) (values $wiring.steps) -}}
  {{- $keys = concat $keys (values (.secrets | default dict)) (.files | default list) -}}
{{- end -}}
{{- if .Values.oidc.issuer -}}
  {{- $keys = append $keys "oidc-client-secret" -}}
{{- end -}}
{{- $wanted := dict .Values.secretName (uniq $keys | sortAlpha) -}}
{{- with .Values.tls.secretName -}}
  {{- $_ := set $wanted . (list "ca.crt" "tls.crt" "tls.key") -}}
{{- end -}}
{{- /* Every namespace has this, so it shows that there is a cluster to ask. */ -}}
{{- if lookup "v1" "ConfigMap" .Release.Namespace "kube-root-ca.crt" -}}
  {{- range $name, $keys := $wanted -}}
    {{- $held := (lookup "v1" "Secret" $.Release.Namespace $name).data | default dict -}}
    {{- $lacking := list -}}
    {{- range $keys -}}
      {{- $lacking = hasKey $held . | ternary $lacking (append $lacking .) -}}
    {{- end -}}
    {{- with $lacking -}}
      {{- fail (printf "The namespace %s needs a Secret %s with the keys %s. Make it with `kubectl create secret`, as in docs/operators/guide.md." $.Release.Namespace $name (join ", " .)) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
