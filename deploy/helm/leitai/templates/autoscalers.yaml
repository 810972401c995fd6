{{- range $name, $own := .Values.services }}
{{- if ($own.autoscaling).enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "leitai.metadata" (list $ $name) | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ include "leitai.nameOf" (list $ $name) }}}
  minReplicas: {{ $own.replicas }}
  maxReplicas: {{ $own.autoscaling.maxReplicas }}
  metrics:
    {{- with $own.autoscaling.cpuPercent }}
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ . }}}
    {{- end }}
    {{- with $own.autoscaling.queueAgeSeconds }}
    - type: External
      external:
        metric: {name: leitai_ladder_queue_age_seconds}
        target: {type: Value, value: "{{ . }}"}
    {{- end }}
  # In steps, since an old queue does not say how many runners are lacking, nor an empty one how
  # many are spare.
  behavior:
    scaleUp:
      policies: [{type: Percent, value: 50, periodSeconds: 60}]
    scaleDown:
      policies: [{type: Percent, value: 10, periodSeconds: 120}]
{{- end }}
{{- end }}
