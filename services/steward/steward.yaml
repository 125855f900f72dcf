## Steward needs none of this. Remove the single # before what you want.
## ${NAME} is an environment variable, and ${file:PATH} a file's content.

## It only settles doubt: both languages are always understood.
# language: en

## This machine's microphone and loudspeaker. `steward devices` lists them.
# room: {name: kitchen}
# wakeword:
#   phrases: ["hey steward", "你好管家"]
#   sensitivity: 0.5
#   device: USB
# player: {device: USB, volume: 0.8}

## Your home. Without one, a sample home is simulated.
## Make the token at the bottom of your profile's Security tab in Home Assistant.
# home_assistant:
#   url: http://homeassistant.local:8123
#   token: ${HA_TOKEN}
# mqtt: {url: "mqtt://localhost:1883"}

## A language model, for whatever is no command.
# llms:
#   local: {provider: ollama, model: "qwen3:8b"}

## For the weather and the clock, if there is no Home Assistant to say.
# location: {name: Lisbon, time_zone: Europe/Lisbon}

## The console. On any address but loopback it asks for a token.
# gateway: {http: "0.0.0.0:8470"}

## The telephone, as an extension of your PBX.
# ivr:
#   sip: 0.0.0.0:5060
#   register: {server: pbx.local, user: "9000", password: "${SIP_PASSWORD}"}
#   transfer: "100"
