{{- $stored := (lookup "v1" "Secret" .Release.Namespace (printf "%s-secrets" .Release.Name)).data | default dict }}
{{- $owner := .Values.nats.password | default (get $stored "owner" | b64dec) | default (randAlphaNum 40) }}
{{- $users := keys .Values.services }}
{{- range .Values.rooms }}
{{- $users = append $users (printf "room-%s" (include "steward.roomKey" .name)) }}
{{- end }}
apiVersion: v1
kind: Secret
metadata: {{- include "steward.metadata" (dict "root" . "name" "secrets") | nindent 2 }}
data:
  owner: {{ b64enc $owner }}
  console-token: {{ get $stored "console-token" | default (randAlphaNum 40 | b64enc) }}
  {{- range sortAlpha $users }}
  {{ . }}: {{ printf "%s:%s" $owner . | sha256sum | b64enc }}
  {{- end }}
  {{- range $service, $settings := .Values.services }}
  {{- range $key, $value := $settings.secrets }}
  {{ $service }}.{{ $key }}: {{ toString $value | b64enc | quote }}
  {{- end }}
  {{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "steward.metadata" (dict "root" . "name" "config") | nindent 2 }}
data:
  steward.yaml: {{ toYaml .Values.config | quote }}
  {{- range $name, $text := .Values.files }}
  {{ quote $name }}: {{ quote $text }}
  {{- end }}
{{- with .Values.models }}
{{- if .storage }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {{- include "steward.metadata" (dict "root" $ "name" "models") | nindent 2 }}
spec:
  accessModes: [{{ .accessMode }}]
  {{- with .storageClass }}
  storageClassName: {{ . }}
  {{- end }}
  resources: {requests: {storage: {{ .storage }}}}
{{- end }}
{{- end }}
