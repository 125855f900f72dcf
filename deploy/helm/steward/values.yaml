# Built from the Dockerfile, and pushed to a registry of yours.
image: steward:local
imagePullSecrets: []

# steward.yaml, for every service. Secrets belong under `services`.
config: {}
# More files for /etc/steward, by name: a prompt, questions and answers, a home.
files: {}

nats:
  # The owner's password, from which every service's is worked out. Made at the first install if empty.
  password: ""
  # A server of your own, in place of the chart's. `steward bus users` prints what it needs.
  url: ""
  # Servers, and copies of each stream.
  replicas: 3
  storage: 2Gi
  storageClass: null
  # A Secret with tls.crt, tls.key and ca.crt. The certificate is for *.RELEASE-nats, as server and client.
  tlsSecret: ""
  resources: {requests: {cpu: 100m, memory: 128Mi}, limits: {memory: 1Gi}}

models:
  storage: 2Gi
  storageClass: null
  # With several nodes, use ReadWriteMany, or set `storage` to null: each pod then fetches its own.
  accessMode: ReadWriteOnce

# Each may also have:
#   secrets: {home_assistant.token: abc}   keys of the configuration that only this service sees
#   existingSecret: name                   the same as variables, such as STEWARD_HOME_ASSISTANT__TOKEN
#   autoscaling: {max: 8, cpu: 60}         for agent, asr and tts
#   node: name, groups: [997]              to pin it to its hardware
services:
  agent: {replicas: 2, resources: {requests: {cpu: 100m, memory: 128Mi}, limits: {memory: 1Gi}}}
  asr: {replicas: 2, resources: {requests: {cpu: 500m, memory: 320Mi}, limits: {memory: 1Gi}}}
  tts: {replicas: 2, resources: {requests: {cpu: 500m, memory: 512Mi}, limits: {memory: 1536Mi}}}
  ha-bridge: {replicas: 1, resources: {requests: {cpu: 50m, memory: 64Mi}, limits: {memory: 512Mi}}}
  gateway: {replicas: 1, resources: {requests: {cpu: 50m, memory: 64Mi}, limits: {memory: 512Mi}}}
  gpio-bridge: {replicas: 0, resources: {requests: {cpu: 50m, memory: 64Mi}, limits: {memory: 512Mi}}}
  ivr-bridge: {replicas: 0, resources: {requests: {cpu: 200m, memory: 128Mi}, limits: {memory: 512Mi}}}

# Each gets a wakeword and a player on the node that has its sound card. The restricted level allows no
# host path, so the card comes from a device plug-in, or over the network from PulseAudio.
#   - {name: kitchen, node: pi-kitchen, devices: {squat.ai/audio: 1}}
#   - {name: study, node: desk, pulseServer: "tcp:192.168.1.20"}
rooms: []
roomResources:
  wakeword: {requests: {cpu: 200m, memory: 256Mi}, limits: {memory: 768Mi}}
  player: {requests: {cpu: 50m, memory: 32Mi}, limits: {memory: 256Mi}}

console:
  serviceType: ClusterIP

# With `services.ivr-bridge.replicas: 1`. Set `config.ivr.peers` too.
telephone:
  serviceType: LoadBalancer
  annotations: {}
  # Where callers send their sound: the load balancer's address.
  address: ""
  # A Service lists each port, and a call takes two.
  rtp: {first: 20000, last: 20039}

networkPolicies: true
