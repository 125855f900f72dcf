{{- define "steward.selector" -}}
app.kubernetes.io/instance: {{ .root.Release.Name }}
app.kubernetes.io/component: {{ .name }}
{{- end }}

{{- define "steward.metadata" -}}
name: {{ .root.Release.Name }}-{{ .name }}
labels:
  app.kubernetes.io/name: steward
  {{- include "steward.selector" . | nindent 2 }}
{{- end }}

{{/* A room's name may be Chinese, which an object's may not. */}}
{{- define "steward.roomKey" -}}
{{ regexMatch "^[a-z0-9]([-a-z0-9]{0,18}[a-z0-9])?$" . | ternary . (sha256sum . | trunc 8) }}
{{- end }}

{{- define "steward.natsUrl" -}}
{{- $urls := list }}
{{- range until (int .Values.nats.replicas) }}
{{- $urls = append $urls (printf "nats://%s-nats-%d.%s-nats:4222" $.Release.Name . $.Release.Name) }}
{{- end }}
{{- .Values.nats.url | default (join "," $urls) }}
{{- end }}

{{- define "steward.podMetadata" -}}
labels:
  app.kubernetes.io/name: steward
  {{- include "steward.selector" . | nindent 2 }}
annotations:
  checksum/settings: {{ list .root.Values.config .root.Values.files .root.Values.nats.password .extra | toJson | sha256sum }}
{{- end }}

{{- define "steward.pod" -}}
automountServiceAccountToken: false
enableServiceLinks: false
imagePullSecrets: {{ toJson .root.Values.imagePullSecrets }}
securityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  fsGroupChangePolicy: OnRootMismatch
  supplementalGroups: {{ .groups | default list | toJson }}
  seccompProfile: {type: RuntimeDefault}
topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels: {{- include "steward.selector" . | nindent 8 }}
{{- end }}

{{- define "steward.container" -}}
image: {{ .Values.image }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{- define "steward.environment" -}}
- {name: STEWARD_CONFIG, value: /etc/steward/steward.yaml}
- {name: STEWARD_NATS__REPLICAS, value: {{ min 5 .Values.nats.replicas | quote }}}
{{- if .Values.nats.tlsSecret }}
- {name: STEWARD_NATS__CA_FILE, value: /run/tls/ca.crt}
{{- end }}
{{- end }}

{{- define "steward.mounts" -}}
- {name: config, mountPath: /etc/steward, readOnly: true}
- {name: tmp, mountPath: /tmp}
{{- if .Values.nats.tlsSecret }}
- {name: tls, mountPath: /run/tls, readOnly: true}
{{- end }}
{{- end }}

{{- define "steward.volumes" -}}
- {name: config, configMap: {name: {{ .Release.Name }}-config}}
- {name: tmp, emptyDir: {sizeLimit: 64Mi}}
{{- end }}
