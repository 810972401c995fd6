{{- $wiring := .Files.Get "wiring.yaml" | fromYaml }}
{{- range $name, $route := $wiring.routes }}
{{- $own := get $.Values.ingress.routes $name | default dict }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "leitai.metadata" (list $ $name) | nindent 2 }}
  annotations: {{ $own.serviceAnnotations | default dict | toJson }}
spec:
  selector: {{- include "leitai.selector" (list $ $route.service) | nindent 4 }}
  ports:
    - name: {{ $name }}
      port: {{ get (get $wiring.services $route.service).ports $name }}
      appProtocol: {{ $route.protocol }}
{{- with $.Values.ingress }}
{{- if and .host (not (.gateway).name) }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "leitai.metadata" (list $ $name) | nindent 2 }}
  annotations: {{ $own.annotations | default dict | toJson }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote .host }}]
      {{- with .tlsSecretName }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          - path: {{ $route.path }}
            {{- /* Some releases of ingress-nginx refuse a prefix that has a dot. */}}
            pathType: {{ contains "." $route.path | ternary "ImplementationSpecific" "Prefix" }}
            backend:
              service:
                name: {{ include "leitai.nameOf" (list $ $name) }}
                port: {name: {{ $name }}}
{{- end }}
{{- end }}
{{- end }}
