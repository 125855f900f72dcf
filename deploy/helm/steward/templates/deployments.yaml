{{- $telephone := .Values.telephone }}
{{- range $service, $settings := .Values.services }}
{{- if $settings.replicas }}
{{- $env := dict }}
{{- if eq $service "gateway" }}
{{- $env = dict "STEWARD_GATEWAY__HTTP" "0.0.0.0:8470" }}
{{- else if eq $service "ivr-bridge" }}
{{- $address := required "set telephone.address to where callers reach the load balancer" $telephone.address }}
{{- $ports := printf "%d-%d" (int $telephone.rtp.first) (int $telephone.rtp.last) }}
{{- $env = dict "STEWARD_IVR__SIP" "0.0.0.0:5060" "STEWARD_IVR__ADVERTISE" $address "STEWARD_IVR__RTP_PORTS" $ports }}
{{- end }}
{{ include "steward.deployment" (dict "root" $ "name" $service "service" $service "user" $service "passwordKey" $service "settings" $settings "env" $env) }}
{{- end }}
{{- end }}

{{- range $room := .Values.rooms }}
{{- $key := include "steward.roomKey" $room.name }}
{{- range $service, $resources := $.Values.roomResources }}
{{- $env := dict "STEWARD_ROOM__NAME" $key "STEWARD_ROOM__AREA" ($room.area | default $room.name) }}
{{- with $room.pulseServer }}
{{- $env = merge $env (dict "PULSE_SERVER" . (printf "STEWARD_%s__DEVICE" (upper $service)) "pulse") }}
{{- end }}
{{- $resources = merge (dict "limits" (deepCopy ($room.devices | default dict))) $resources }}
{{- $node := required "each room needs the `node` that has its sound card" $room.node }}
{{- $settings := dict "replicas" 1 "node" $node "groups" ($room.groups | default (list 29)) "resources" $resources }}
{{- $user := printf "room-%s" $key }}
{{ include "steward.deployment" (dict "root" $ "name" (printf "%s-%s" $service $key) "service" $service "user" $user "passwordKey" $user "settings" $settings "env" $env) }}
{{- end }}
{{- end }}
