{{- $all := include "leitai.wiring" . | fromYaml }}
{{- range $name, $wiring := $all.services }}
{{- $it := list $ $name }}
{{- $own := get $.Values.services $name }}
{{- $hasPods := and (eq $name "runner") (not $.Values.metered.only) }}
{{- $resources := and (eq $name "runner") $.Values.metered.only | ternary $.Values.metered.resources $own.resources }}
{{- $env := include "leitai.settings" (append $it $wiring) | fromYaml }}
{{- $main := dict "root" $ "name" $name "wiring" $wiring "resources" $resources "env" (mergeOverwrite $env ($own.env | default dict)) }}
{{- $publish := dict "root" $ "name" "publish" "wiring" $all.steps.publish "resources" $own.resources }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "leitai.metadata" $it | nindent 2 }}
  {{- if $wiring.stores }}
  annotations: {{ toJson $.Values.storage.serviceAccountAnnotations }}
  {{- end }}
automountServiceAccountToken: false
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "leitai.metadata" $it | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "leitai.selector" $it | nindent 6 }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "leitai.metadata" $it | nindent 2 }}
spec:
  {{- if not ($own.autoscaling).enabled }}
  replicas: {{ $own.replicas }}
  {{- end }}
  minReadySeconds: {{ $.Values.minReadySeconds }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  selector:
    matchLabels: {{- include "leitai.selector" $it | nindent 6 }}
  template:
    metadata:
      labels: {{- include "leitai.selector" $it | nindent 8 }}
      annotations:
        kubectl.kubernetes.io/default-container: {{ $name }}
        {{- if $hasPods }}
        checksum/bot-pod: {{ include "leitai.botPod" $ | sha256sum | quote }}
        {{- end }}
        {{- with $own.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      {{- include "leitai.pod" (list $ $own) | nindent 6 }}
      serviceAccountName: {{ include "leitai.nameOf" $it }}
      automountServiceAccountToken: {{ $hasPods }}
      terminationGracePeriodSeconds: {{ add $env.LEITAI_DRAIN_SECONDS 30 }}
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels: {{- include "leitai.selector" $it | nindent 14 }}
        {{- end }}
      {{- if eq $name "ladder" }}
      # On its first start it opens a season of each game, so the games must be there.
      initContainers:
        - {{- include "leitai.container" $publish | nindent 10 }}
      {{- end }}
      containers:
        - {{- include "leitai.container" $main | nindent 10 }}
          ports:
            {{- range $port, $number := $wiring.ports }}
            - {name: {{ $port }}, containerPort: {{ $number }}}
            {{- end }}
          startupProbe:
            {httpGet: {path: /healthz, port: metrics}, periodSeconds: 2, timeoutSeconds: 2, failureThreshold: 300}
          livenessProbe:
            {httpGet: {path: /healthz, port: metrics}, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 6}
          readinessProbe:
            {httpGet: {path: /readyz, port: metrics}, periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 2}
          {{- if has $name (list "web" "door") }}
          # The ingress goes on sending requests until it has heard that the pod is going.
          lifecycle:
            preStop: {sleep: {seconds: 5}}
          {{- end }}
      volumes:
        - {name: scratch, emptyDir: {}}
        - {{- include "leitai.files" $main | nindent 10 }}
        {{- if eq $name "ladder" }}
        - {{- include "leitai.files" $publish | nindent 10 }}
        {{- end }}
{{- end }}
