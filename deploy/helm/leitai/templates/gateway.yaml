{{- /* gRPC has no GRPCRoute, since the Gateway API forbids one to share a host with an HTTPRoute. */}}
{{- $wiring := .Files.Get "wiring.yaml" | fromYaml }}
{{- $gateway := .Values.ingress.gateway | default dict }}
{{- if $gateway.name }}
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  {{- include "leitai.metadata" (list $ "routes") | nindent 2 }}
  annotations: {{ $gateway.annotations | default dict | toJson }}
spec:
  parentRefs:
    - group: gateway.networking.k8s.io
      kind: Gateway
      name: {{ quote $gateway.name }}
      namespace: {{ $gateway.namespace | default .Release.Namespace | quote }}
      sectionName: {{ quote $gateway.sectionName }}
  hostnames: [{{ quote .Values.ingress.host }}]
  rules:
    {{- range $name, $route := $wiring.routes }}
    - matches:
        - path: {type: PathPrefix, value: {{ $route.path }}}
      {{- /* The Service's appProtocol says how to speak to it. */}}
      backendRefs:
        - group: ""
          kind: Service
          weight: 1
          name: {{ include "leitai.nameOf" (list $ $name) }}
          port: {{ get (get $wiring.services $route.service).ports $name }}
      {{- with $gateway.timeouts }}
      timeouts: {{ toJson . }}
      {{- end }}
    {{- end }}
{{- end }}
