{{- $gateway := dict "root" . "name" "gateway" }}
{{- $ivr := dict "root" . "name" "ivr-bridge" }}
{{- $nats := dict "root" . "name" "nats" }}
{{- $hasTelephone := (index .Values.services "ivr-bridge").replicas }}
{{- $rtp := .Values.telephone.rtp }}
apiVersion: v1
kind: Service
metadata: {{- include "steward.metadata" $gateway | nindent 2 }}
spec:
  type: {{ .Values.console.serviceType }}
  selector: {{- include "steward.selector" $gateway | nindent 4 }}
  ports: [{name: console, port: 8470}, {name: satellites, port: 8471}]
{{- if $hasTelephone }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "steward.metadata" $ivr | nindent 2 }}
  annotations: {{ toJson .Values.telephone.annotations }}
spec:
  type: {{ .Values.telephone.serviceType }}
  # `ivr.peers` needs the caller's own address, and a call's sound must reach the pod that took it.
  externalTrafficPolicy: Local
  sessionAffinity: ClientIP
  selector: {{- include "steward.selector" $ivr | nindent 4 }}
  ports:
    - {name: sip, port: 5060, protocol: UDP}
    {{- range untilStep (int $rtp.first) (int (add1 $rtp.last)) 1 }}
    - {name: rtp-{{ . }}, port: {{ . }}, protocol: UDP}
    {{- end }}
{{- end }}
{{- if .Values.networkPolicies }}
---
# Nothing gets in but what the policies below allow.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "steward.metadata" (dict "root" . "name" "closed") | nindent 2 }}
spec:
  podSelector: {matchLabels: {app.kubernetes.io/instance: {{ .Release.Name }}}}
  policyTypes: [Ingress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "steward.metadata" $nats | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "steward.selector" $nats | nindent 6 }}
  ingress:
    - from: [{podSelector: {matchLabels: {app.kubernetes.io/instance: {{ .Release.Name }}}}}]
      ports: [{port: 4222}]
    - from:
        - podSelector:
            matchLabels: {{- include "steward.selector" $nats | nindent 14 }}
      ports: [{port: 6222}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "steward.metadata" $gateway | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "steward.selector" $gateway | nindent 6 }}
  ingress: [{ports: [{port: 8470}, {port: 8471}]}]
{{- if $hasTelephone }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "steward.metadata" $ivr | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "steward.selector" $ivr | nindent 6 }}
  ingress: [{ports: [{port: 5060, protocol: UDP}, {port: {{ $rtp.first }}, endPort: {{ $rtp.last }}, protocol: UDP}]}]
{{- end }}
{{- end }}
