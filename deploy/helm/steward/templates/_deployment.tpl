{{/* One service: `name` of the objects, `service` to run, `user` on the bus, `settings` and `env`. */}}
{{- define "steward.deployment" -}}
{{- $root := .root }}
{{- $values := $root.Values }}
{{- $release := $root.Release.Name }}
{{- $shares := has .service (list "agent" "asr" "tts") }}
{{- $hasModels := has .service (list "agent" "asr" "tts" "wakeword" "gpio-bridge") }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "steward.metadata" . | nindent 2 }}
spec:
  {{- if not .settings.autoscaling }}
  replicas: {{ .settings.replicas }}
  {{- end }}
  {{- if $shares }}
  strategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 0, maxSurge: 1}}
  {{- else }}
  strategy: {type: Recreate}
  {{- end }}
  selector:
    matchLabels: {{- include "steward.selector" . | nindent 6 }}
  template:
    metadata: {{- include "steward.podMetadata" (dict "root" $root "name" .name "extra" .settings.secrets) | nindent 6 }}
    spec:
      {{- include "steward.pod" (dict "root" $root "name" .name "groups" .settings.groups) | nindent 6 }}
      {{- with .settings.node }}
      nodeSelector: {kubernetes.io/hostname: {{ quote . }}}
      {{- end }}
      {{- if $hasModels }}
      initContainers:
        - name: models
          {{- include "steward.container" $root | nindent 10 }}
          command: [steward, models, pull]
          env: {{- include "steward.environment" $root | nindent 12 }}
          resources: {requests: {cpu: 50m, memory: 64Mi}, limits: {memory: 256Mi}}
          volumeMounts:
            {{- include "steward.mounts" $root | nindent 12 }}
            - {name: models, mountPath: /models}
      {{- end }}
      containers:
        - name: {{ .service }}
          {{- include "steward.container" $root | nindent 10 }}
          command: [steward, run, {{ .service }}]
          env:
            {{- include "steward.environment" $root | nindent 12 }}
            - {name: STEWARD_MODELS__DOWNLOAD, value: "false"}
            - {name: STEWARD_NATS__URL, value: {{ include "steward.natsUrl" $root | quote }}}
            - {name: STEWARD_NATS__USER, value: {{ quote .user }}}
            - name: STEWARD_NATS__PASSWORD
              valueFrom: {secretKeyRef: {name: {{ $release }}-secrets, key: {{ .passwordKey }}}}
            {{- if eq .service "gateway" }}
            - name: STEWARD_GATEWAY__TOKEN
              valueFrom: {secretKeyRef: {name: {{ $release }}-secrets, key: console-token}}
            {{- end }}
            {{- range $key, $_ := .settings.secrets }}
            - name: STEWARD_{{ $key | replace "." "__" | upper }}
              valueFrom: {secretKeyRef: {name: {{ $release }}-secrets, key: {{ $.service }}.{{ $key }}}}
            {{- end }}
            {{- range $name, $value := .env }}
            - {name: {{ $name }}, value: {{ quote $value }}}
            {{- end }}
          {{- with .settings.existingSecret }}
          envFrom: [{secretRef: {name: {{ . }}}}]
          {{- end }}
          ports: [{name: probes, containerPort: 8480}]
          livenessProbe: {httpGet: {path: /healthz, port: probes}, timeoutSeconds: 5, failureThreshold: 6}
          readinessProbe: {httpGet: {path: /readyz, port: probes}, timeoutSeconds: 3, periodSeconds: 3}
          resources: {{ toJson .settings.resources }}
          volumeMounts:
            {{- include "steward.mounts" $root | nindent 12 }}
            {{- if $hasModels }}
            - {name: models, mountPath: /models, readOnly: true}
            {{- end }}
      volumes:
        {{- include "steward.volumes" $root | nindent 8 }}
        {{- with $values.nats.tlsSecret }}
        - {name: tls, secret: {secretName: {{ . }}, items: [{key: ca.crt, path: ca.crt}]}}
        {{- end }}
        {{- if and $hasModels $values.models.storage (not .settings.node) }}
        - {name: models, persistentVolumeClaim: {claimName: {{ $release }}-models}}
        {{- else if $hasModels }}
        - {name: models, emptyDir: {}}
        {{- end }}
{{- if and $shares (or .settings.autoscaling (gt (int .settings.replicas) 1)) }}
{{ include "steward.disruptionBudget" . }}
{{- end }}
{{- with .settings.autoscaling }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {{- include "steward.metadata" $ | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ $release }}-{{ $.name }}}
  minReplicas: {{ $.settings.replicas }}
  maxReplicas: {{ .max }}
  metrics:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: {{ .cpu | default 60 }}}}}
{{- end }}
{{- end }}

{{- define "steward.disruptionBudget" -}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "steward.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "steward.selector" . | nindent 6 }}
{{- end }}
