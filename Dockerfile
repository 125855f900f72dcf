# One image for every service, for amd64 and arm64: docker buildx build --platform linux/amd64,linux/arm64 .
ARG BUILD_IMAGE=rust:1.95-trixie
ARG BASE_IMAGE=debian:trixie-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /source
COPY . .
# An executable that has been put in dist/ spares a small board the build.
RUN if [ ! -x dist/steward ]; then make compile && install -D target/release/steward dist/steward; fi

FROM ${BASE_IMAGE}
COPY deploy/docker/install-packages deploy/docker/run-mosquitto /usr/local/bin/
RUN install-packages && \
    useradd --uid 1000 --home-dir /tmp steward && \
    install -d -o steward -g steward /data /models /run/steward /run/mqtt && \
    for service in wakeword asr agent tts player ha-bridge gpio-bridge ivr-bridge gateway; do \
      install -d -o steward -g steward /run/share/$service; \
    done
COPY services/ha-bridge/sample-home.json /usr/share/steward/
COPY --from=build /source/dist/steward /usr/bin/steward
USER 1000:1000
ENV STEWARD_DATA=/data STEWARD_MODELS__CACHE=/models STEWARD_TELEMETRY__LISTEN=0.0.0.0:8480
HEALTHCHECK --interval=5s --timeout=3s --start-period=3m CMD ["curl", "-fsS", "http://127.0.0.1:8480/readyz"]
CMD ["steward", "--help"]
