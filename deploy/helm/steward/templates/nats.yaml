{{- if not .Values.nats.url }}
{{- $nats := dict "root" . "name" "nats" }}
{{- $name := printf "%s-nats" .Release.Name }}
{{- $routes := list }}
{{- range until (int .Values.nats.replicas) }}
{{- $routes = append $routes (printf "%s-%d.%s:6222" $name . $name) }}
{{- end }}
{{- $rooms := list }}
{{- range .Values.rooms }}
{{- $rooms = append $rooms (include "steward.roomKey" .name) }}
{{- end }}
apiVersion: v1
kind: Service
metadata: {{- include "steward.metadata" $nats | nindent 2 }}
spec:
  clusterIP: None
  # The servers must find each other before any is ready.
  publishNotReadyAddresses: true
  selector: {{- include "steward.selector" $nats | nindent 4 }}
  ports: [{name: clients, port: 4222}, {name: routes, port: 6222}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "steward.metadata" $nats | nindent 2 }}
spec:
  serviceName: {{ $name }}
  replicas: {{ .Values.nats.replicas }}
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "steward.selector" $nats | nindent 6 }}
  template:
    metadata: {{- include "steward.podMetadata" $nats | nindent 6 }}
    spec:
      {{- include "steward.pod" $nats | nindent 6 }}
      containers:
        - name: nats
          {{- include "steward.container" . | nindent 10 }}
          command: [steward, bus, serve]
          env:
            {{- include "steward.environment" . | nindent 12 }}
            - {name: STEWARD_NATS__LISTEN, value: "0.0.0.0:4222"}
            - {name: STEWARD_NATS__ROOMS, value: {{ join "," $rooms | quote }}}
            - name: STEWARD_NATS__PASSWORD
              valueFrom: {secretKeyRef: {name: {{ .Release.Name }}-secrets, key: owner}}
            {{- if gt (len $routes) 1 }}
            - {name: STEWARD_NATS__CLUSTER, value: "0.0.0.0:6222"}
            - {name: STEWARD_NATS__ROUTES, value: {{ join "," $routes | quote }}}
            {{- end }}
            {{- if .Values.nats.tlsSecret }}
            - {name: STEWARD_NATS__CERTIFICATE, value: /run/tls/tls.crt}
            - {name: STEWARD_NATS__PRIVATE_KEY, value: /run/tls/tls.key}
            - {name: STEWARD_NATS__URL, value: {{ include "steward.natsUrl" . | quote }}}
            {{- end }}
          ports: [{name: probes, containerPort: 8480}]
          livenessProbe: {httpGet: {path: "/healthz?js-enabled-only=true", port: probes}, timeoutSeconds: 5, failureThreshold: 6}
          readinessProbe: {httpGet: {path: /healthz, port: probes}, timeoutSeconds: 3, periodSeconds: 3}
          resources: {{ toJson .Values.nats.resources }}
          volumeMounts:
            {{- include "steward.mounts" . | nindent 12 }}
            - {name: data, mountPath: /data}
      volumes:
        {{- include "steward.volumes" . | nindent 8 }}
        {{- with .Values.nats.tlsSecret }}
        - {name: tls, secret: {secretName: {{ . }}}}
        {{- end }}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.nats.storageClass }}
        storageClassName: {{ . }}
        {{- end }}
        resources: {requests: {storage: {{ .Values.nats.storage }}}}
{{- if gt (len $routes) 1 }}
{{ include "steward.disruptionBudget" $nats }}
{{- end }}
{{- end }}
