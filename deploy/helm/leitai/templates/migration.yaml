{{- $it := list $ "migrate" }}
{{- $step := (.Files.Get "wiring.yaml" | fromYaml).steps.migrate }}
{{- $container := dict "root" $ "name" "migrate" "wiring" $step "resources" .Values.migration.resources }}
{{- /* Hooks, so that a migration that fails stops an upgrade before any pod is replaced. */}}
{{- $hook := dict "helm.sh/hook" "pre-install,pre-upgrade" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "leitai.metadata" $it | nindent 2 }}
  annotations: {{ merge (dict "helm.sh/hook-weight" "-1") $hook | toJson }}
spec:
  {{- include "leitai.isolate" $it | nindent 2 }}
  egress:
    {{- include "leitai.toDns" $ | nindent 4 }}
    {{- include "leitai.toOutside" .Values.networkPolicy.database | nindent 4 }}
---
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "leitai.metadata" $it | nindent 2 }}
  annotations: {{ toJson $hook }}
spec:
  backoffLimit: 2
  template:
    metadata:
      labels: {{- include "leitai.selector" $it | nindent 8 }}
      annotations: {{ .Values.migration.podAnnotations | default dict | toJson }}
    spec:
      {{- include "leitai.pod" (list $ .Values.migration) | nindent 6 }}
      automountServiceAccountToken: false
      restartPolicy: Never
      containers:
        - {{- include "leitai.container" $container | nindent 10 }}
      volumes:
        - {name: scratch, emptyDir: {}}
        - {{- include "leitai.files" $container | nindent 10 }}
