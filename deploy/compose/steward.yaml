## The configuration of `docker compose up`. Every container sees this folder as /etc/steward.
## Keep a secret in a file beside this one, and write ${file:NAME}.

## Remove this line to use Home Assistant, or the devices on the broker.
home: {file: /usr/share/steward/sample-home.json}
# home_assistant: {url: "http://homeassistant.local:8123", token: "${file:ha-token}"}

mqtt: {url: "mqtt://mosquitto", user: steward}
gateway: {http: "0.0.0.0:8470"}

## With --profile sound or --profile pulse.
# room: {name: kitchen}

## With --profile llm, after: docker compose exec ollama ollama pull qwen3:8b
# llms:
#   local: {provider: ollama, base_url: "http://ollama:11434/v1", model: "qwen3:8b", context_tokens: 16384}

## With --profile telephone. `advertise` is this machine's address, as the PBX sees it.
# ivr: {sip: "0.0.0.0:5060", rtp_ports: 20000-20039, advertise: 192.168.1.10, peers: [192.168.1.2]}

## With --profile tracing. The traces are at http://localhost:16686.
# telemetry: {otlp: "http://jaeger:4318"}
