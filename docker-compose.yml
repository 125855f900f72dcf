# docs/operating.md says how to use this. The configuration is deploy/compose/steward.yaml.
x-container: &container
  image: ${STEWARD_IMAGE:-steward:local}
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: {driver: json-file, options: {max-size: 8m, max-file: "2"}}

x-service: &service
  <<: *container
  depends_on:
    nats: {condition: service_healthy}

x-with-models: &with-models
  <<: *container
  depends_on:
    nats: {condition: service_healthy}
    models: {condition: service_completed_successfully}

x-environment: &environment
  STEWARD_CONFIG: /etc/steward/steward.yaml
  STEWARD_MODELS__DOWNLOAD: "false"
  STEWARD_NATS__URL: nats://nats:4222
  STEWARD_NATS__PASSWORD: $${file:/run/steward/password}

x-mounts:
  - &config ${STEWARD_FOLDER:-./deploy/compose}:/etc/steward:ro
  - &models ${MODELS_FOLDER:-models}:/models:ro
  - &pulse ${PULSE_SOCKET:-/run/user/1000/pulse/native}:/run/pulse

services:
  # It also has the owner's rights: docker compose exec nats steward ask "what time is it?"
  nats:
    <<: *container
    build:
      context: .
      args: [BUILD_IMAGE, BASE_IMAGE]
    command: steward bus serve --share /run/share
    environment: {STEWARD_CONFIG: /etc/steward/steward.yaml, STEWARD_NATS__LISTEN: "0.0.0.0:4222"}
    healthcheck: {test: [CMD, curl, -fsS, "http://127.0.0.1:8480/healthz"], interval: 2s, start_period: 3m}
    volumes:
      - *config
      - data:/data
      - wakeword-password:/run/share/wakeword
      - asr-password:/run/share/asr
      - agent-password:/run/share/agent
      - tts-password:/run/share/tts
      - player-password:/run/share/player
      - ha-bridge-password:/run/share/ha-bridge
      - gpio-bridge-password:/run/share/gpio-bridge
      - ivr-bridge-password:/run/share/ivr-bridge
      - gateway-password:/run/share/gateway

  mosquitto:
    <<: *service
    command: run-mosquitto
    healthcheck: {test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/1883"], interval: 5s}
    ports: ["${MQTT_PORT:-1883}:1883"]
    volumes: ["mqtt:/data", "mqtt-password:/run/mqtt"]

  models:
    <<: *service
    # With no end to the tries, `up` would wait for ever where the hub cannot be reached.
    restart: on-failure:5
    command: steward models pull
    environment: {STEWARD_CONFIG: /etc/steward/steward.yaml}
    healthcheck: {disable: true}
    volumes: [*config, "${MODELS_FOLDER:-models}:/models"]

  asr:
    <<: *with-models
    command: steward run asr
    environment: {<<: *environment, STEWARD_NATS__USER: asr}
    volumes: [*config, *models, "asr-password:/run/steward:ro"]

  agent:
    <<: *with-models
    command: steward run agent
    environment: {<<: *environment, STEWARD_NATS__USER: agent}
    volumes: [*config, *models, "agent-password:/run/steward:ro"]

  tts:
    <<: *with-models
    command: steward run tts
    environment: {<<: *environment, STEWARD_NATS__USER: tts}
    volumes: [*config, *models, "tts-password:/run/steward:ro"]

  ha-bridge:
    <<: *service
    command: steward run ha-bridge
    environment: {<<: *environment, STEWARD_NATS__USER: ha-bridge, STEWARD_MQTT__PASSWORD: "$${file:/run/mqtt/password}"}
    volumes: [*config, "ha-bridge-password:/run/steward:ro", "mqtt-password:/run/mqtt:ro"]
    depends_on:
      mosquitto: {condition: service_healthy}

  gateway:
    <<: *service
    command: steward run gateway
    environment: {<<: *environment, STEWARD_NATS__USER: gateway}
    volumes: [*config, "gateway-password:/run/steward:ro", "gateway:/data"]
    ports: ["${CONSOLE_PORT:-8470}:8470", "${SATELLITES_PORT:-8471}:8471"]

  wakeword:
    <<: *with-models
    profiles: [sound]
    command: steward run wakeword
    environment: {<<: *environment, STEWARD_NATS__USER: wakeword}
    volumes: [*config, *models, "wakeword-password:/run/steward:ro"]
    devices: [/dev/snd]
    group_add: ["${AUDIO_GROUP:-audio}"]

  player:
    <<: *service
    profiles: [sound]
    command: steward run player
    environment: {<<: *environment, STEWARD_NATS__USER: player}
    volumes: [*config, "player-password:/run/steward:ro"]
    devices: [/dev/snd]
    group_add: ["${AUDIO_GROUP:-audio}"]

  wakeword-pulse:
    <<: *with-models
    profiles: [pulse]
    command: steward run wakeword
    environment: {<<: *environment, STEWARD_NATS__USER: wakeword, PULSE_SERVER: "unix:/run/pulse", STEWARD_WAKEWORD__DEVICE: pulse}
    volumes: [*config, *models, "wakeword-password:/run/steward:ro", *pulse]

  player-pulse:
    <<: *service
    profiles: [pulse]
    command: steward run player
    environment: {<<: *environment, STEWARD_NATS__USER: player, PULSE_SERVER: "unix:/run/pulse", STEWARD_PLAYER__DEVICE: pulse}
    volumes: [*config, "player-password:/run/steward:ro", *pulse]

  gpio-bridge:
    <<: *with-models
    profiles: [gpio]
    command: steward run gpio-bridge
    environment: {<<: *environment, STEWARD_NATS__USER: gpio-bridge}
    volumes: [*config, *models, "gpio-bridge-password:/run/steward:ro"]
    devices: ["${GPIO_CHIP:-/dev/gpiochip0}"]
    group_add: ["${GPIO_GROUP:-997}"]

  ivr-bridge:
    <<: *service
    profiles: [telephone]
    command: steward run ivr-bridge
    environment: {<<: *environment, STEWARD_NATS__USER: ivr-bridge}
    volumes: [*config, "ivr-bridge-password:/run/steward:ro"]
    ports: ["${SIP_PORT:-5060}:5060/udp", "${RTP_PORTS:-20000-20039}:${RTP_PORTS:-20000-20039}/udp"]

  ollama:
    profiles: [llm]
    image: ${OLLAMA_IMAGE:-ollama/ollama}
    restart: unless-stopped
    # Its default of 4,096 has no room for all the tools.
    environment: {OLLAMA_CONTEXT_LENGTH: "16384"}
    volumes: ["ollama:/root/.ollama"]

  jaeger:
    profiles: [tracing]
    image: ${JAEGER_IMAGE:-jaegertracing/all-in-one}
    restart: unless-stopped
    ports: ["127.0.0.1:16686:16686"]

volumes:
  data:
  models:
  gateway:
  mqtt:
  ollama:
  mqtt-password:
  wakeword-password:
  asr-password:
  agent-password:
  tts-password:
  player-password:
  ha-bridge-password:
  gpio-bridge-password:
  ivr-bridge-password:
  gateway-password:
