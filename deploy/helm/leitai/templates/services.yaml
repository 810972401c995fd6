{{- $services := (.Files.Get "wiring.yaml" | fromYaml).services }}
{{- /* All are headless, so that callers see every pod and spread their calls themselves. */}}
{{- range $name, $wiring := $services }}
{{- with $wiring.ports.control }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "leitai.metadata" (list $ $name) | nindent 2 }}
spec:
  clusterIP: None
  selector: {{- include "leitai.selector" (list $ $name) | nindent 4 }}
  ports: [{name: control, port: {{ . }}}]
{{- end }}
{{- end }}
---
# For the door. A referee that is draining still seats the bots of its own matches.
apiVersion: v1
kind: Service
metadata:
  {{- include "leitai.metadata" (list $ "seats") | nindent 2 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {{- include "leitai.selector" (list $ "referee") | nindent 4 }}
  ports: [{name: seats, port: {{ $services.referee.ports.seats }}}]
---
# For Prometheus. Each pod has its own number for the port, and is scraped while it drains too.
apiVersion: v1
kind: Service
metadata:
  {{- include "leitai.metadata" (list $ "metrics") | nindent 2 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {{- include "leitai.selector" (list $) | nindent 4 }}
  ports: [{name: metrics, port: 80, targetPort: metrics}]
