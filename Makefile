TARGET := $(or $(CARGO_TARGET_DIR),target)
STEWARD := $(TARGET)/release/steward
TESTED := $(TARGET)/debug/steward
TEST_CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/steward-tests
export PATH := $(PATH):$(HOME)/.cargo/bin
# Many containers set this, and Home Assistant would be compiled anew for each test.
unexport PYTHONDONTWRITEBYTECODE

CARGO_FLAGS := --locked --workspace
PYTHON_SOURCES := tests/home-assistant tests/llama-cpp tests/conda tests/mcp/server.py $(wildcard examples/*.py tests/peers/*.py)
# Other people's clients and servers, which the tests have Steward meet.
PEERS := aioesphomeapi azure-cognitiveservices-speech==1.53.0 edge-tts grpcio-tools nats-py openai opentelemetry-proto opuslib \
	prometheus-client websockets wyoming

.PHONY: run build compile package test test-programs test-tools lint bench chaos fuzz

run: compile
	$(STEWARD) up $(ARGS)

build: compile
	$(STEWARD) models pull

compile:
	@scripts/set-up
	cargo build --release $(CARGO_FLAGS)

ifeq ($(filter-out $(shell dpkg --print-architecture 2>/dev/null),$(ARCH)),)
package: compile
	scripts/package $(STEWARD) $(TARGET)
else
# ARCH=arm64 on another kind of machine.
package: export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER = aarch64-linux-gnu-gcc
package: export PKG_CONFIG_ALLOW_CROSS = 1
package: export PKG_CONFIG_PATH_aarch64_unknown_linux_gnu = /usr/lib/aarch64-linux-gnu/pkgconfig
package:
	@scripts/set-up $(ARCH)
	cargo build --release $(CARGO_FLAGS) --target aarch64-unknown-linux-gnu
	scripts/package $(TARGET)/aarch64-unknown-linux-gnu/release/steward $(TARGET) $(ARCH)
endif

test-tools:
	@scripts/set-up tests
	python3 tests/home-assistant install $(TEST_CACHE)/home-assistant
	tests/photographs $(TEST_CACHE)/photographs
	tests/venv $(TEST_CACHE)/mcp/current mcp==2.4.1
	tests/venv $(TEST_CACHE)/mcp/old mcp==1.9.4 'pydantic==2.12.*'
	tests/venv $(TEST_CACHE)/peers $(PEERS)
	tests/venv $(TEST_CACHE)/wyoming wyoming-satellite==1.0.0
	tests/venv $(TEST_CACHE)/openwakeword wyoming-openwakeword==1.8.2 'numpy<2'
	tests/conda $(TEST_CACHE)/programs grpcurl
	tests/conda $(TEST_CACHE)/deploy docker-compose etcd kubernetes-helm kubernetes-server
	tests/base-image steward-tests/debian:13
	python3 tests/llama-cpp install $(TEST_CACHE)/llama-cpp

test-programs:
	MAKEFLAGS= cargo test $(CARGO_FLAGS) --no-run

test:
	@scripts/set-up tests
	$(MAKE) -j2 test-tools test-programs
	$(TESTED) models pull
	$(TESTED) models pull multilingual-minilm resnet-50
	cargo test $(CARGO_FLAGS) --no-fail-fast --lib
	cargo test $(CARGO_FLAGS) --no-fail-fast --doc
# Last, so that the log ends with the cause of a failure.
	@if $(TESTED) models list | grep -q '^kokoro/.* MB'; then \
		cargo test $(CARGO_FLAGS) --test stack -- --include-ignored; \
	else \
		cargo test $(CARGO_FLAGS) --test stack && \
		echo "NOT RUN: the mandarin_voice tests. They need zf_xiaoxiao.bin in the folder that STEWARD_MODELS__FOLDER names."; \
	fi

lint:
	@scripts/set-up tests lint
	cargo fmt --all --check
	cargo clippy $(CARGO_FLAGS) --all-targets -- -D warnings
	shellcheck scripts/* deploy/debian/p* deploy/docker/* .ci/run tests/base-image tests/photographs tests/venv
	luacheck -q --globals freeswitch session --max-line-length 140 -- $$(git ls-files '*.lua')
	tests/venv $(TEST_CACHE)/lint deno mypy ruff
	cd services/gateway && for check in 'fmt --check' lint 'check console/*.js'; do $(TEST_CACHE)/lint/bin/deno $$check -q || exit; done
	$(TEST_CACHE)/lint/bin/ruff check --no-cache --line-length 100 $(PYTHON_SOURCES)
	$(TEST_CACHE)/lint/bin/mypy --cache-dir /dev/null --ignore-missing-imports --scripts-are-modules $(PYTHON_SOURCES)

# docs/performance.md describes AUDIO=folder, CASES=folder and ONLY=part.
bench: build test-tools
	$(STEWARD) models pull multilingual-minilm
	tests/venv $(TEST_CACHE)/assist safetensors wyoming-faster-whisper==3.8.1 wyoming-piper==2.5.2
	$(TEST_CACHE)/assist/bin/python tests/peers/whisper_for_peer.py $(TEST_CACHE)/whisper-base
	AUDIO='$(abspath $(AUDIO))' CASES='$(abspath $(CASES))' ONLY='$(ONLY)' cargo bench $(CARGO_FLAGS) --bench turns

# Takes FAULTS=number and SEED=number.
chaos:
	$(MAKE) bench ONLY=chaos,soak

# The property tests, with a new seed and many more cases.
fuzz:
	@scripts/set-up tests
	PROPTEST_RNG_SEED=$(or $(SEED),$(shell date +%s)) PROPTEST_CASES=$(or $(ROUNDS),20000) cargo test $(CARGO_FLAGS) --lib --no-fail-fast
