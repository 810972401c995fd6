{{- /* The runner adds the command, the limits and the security context. */}}
{{- define "leitai.botPod" -}}
apiVersion: v1
kind: Pod
metadata:
  namespace: {{ include "leitai.botNamespace" . | quote }}
  labels: {{- include "leitai.selector" (list .) | nindent 4 }}
  annotations: {{ .Values.bots.podAnnotations | default dict | toJson }}
spec:
  containers:
    - name: bot
      image: {{ include "leitai.image" (list . "bots") | quote }}
      imagePullPolicy: {{ .Values.image.pullPolicy }}
  {{- include "leitai.placement" (list . .Values.bots) | indent 2 }}
{{- end -}}

{{- if not .Values.metered.only }}
{{- $it := list $ "bots" }}
{{- $runner := .Values.services.runner }}
{{- $runners := $runner.autoscaling.enabled | ternary $runner.autoscaling.maxReplicas $runner.replicas }}
{{- if .Values.bots.createNamespace }}
apiVersion: v1
kind: Namespace
metadata:
  name: {{ include "leitai.botNamespace" . | quote }}
  labels:
    {{- include "leitai.selector" $it | nindent 4 }}
    pod-security.kubernetes.io/enforce: restricted
{{- end }}
---
apiVersion: v1
kind: ResourceQuota
metadata:
  {{- include "leitai.metadata" $it | nindent 2 }}
spec:
  hard: {{ mergeOverwrite (dict "pods" (mul 2 $runners .Values.bots.podsPerRunner)) .Values.bots.quota | toJson }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "leitai.metadata" $it | nindent 2 }}
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, get, list, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "leitai.metadata" $it | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ include "leitai.nameOf" $it }}
subjects:
  - kind: ServiceAccount
    name: {{ include "leitai.nameOf" (list $ "runner") }}
    namespace: {{ quote .Release.Namespace }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "leitai.metadata" (list $ "runner") | nindent 2 }}
data:
  pod.yaml: |
    {{- include "leitai.botPod" . | nindent 4 }}
{{- end }}
