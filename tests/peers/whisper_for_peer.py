"""whisper_for_peer.py DIR: writes OpenAI's whisper-base in 8 bits, as faster-whisper reads it."""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file


def fetch(name: str) -> Path:
    return Path(hf_hub_download("openai/whisper-base", name))


def convert(folder: Path) -> None:
    weights = load_file(fetch("model.safetensors"))
    shape, rules, tokenizer = (
        json.loads(fetch(f"{name}.json").read_text())
        for name in ("config", "generation_config", "tokenizer")
    )

    def linear(part: Any, *names: str) -> None:
        matrices = [weights[f"{name}.weight"] for name in names]
        zero = np.zeros(len(matrices[0]), np.float32)
        part.weight = np.concatenate(matrices)
        part.bias = np.concatenate([weights.get(f"{name}.bias", zero) for name in names])

    def norm(part: Any, name: str) -> None:
        part.gamma, part.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    def attention(part: Any, name: str, groups: list[list[str]]) -> None:
        for target, group in zip(part.linear, groups, strict=True):
            linear(target, *(f"{name}.{one}_proj" for one in group))
        norm(part.layer_norm, f"{name}_layer_norm")

    sizes = (shape["encoder_layers"], shape["encoder_attention_heads"])
    spec = WhisperSpec(*sizes, *sizes)
    for side, name in ((spec.encoder, "model.encoder"), (spec.decoder, "model.decoder")):
        side.position_encodings.encodings = weights[f"{name}.embed_positions.weight"]
        norm(side.layer_norm, f"{name}.layer_norm")
        for index, layer in enumerate(side.layer):
            at = f"{name}.layers.{index}"
            attention(layer.self_attention, f"{at}.self_attn", [["q", "k", "v"], ["out"]])
            if side is spec.decoder:
                attention(layer.attention, f"{at}.encoder_attn", [["q"], ["k", "v"], ["out"]])
            linear(layer.ffn.linear_0, f"{at}.fc1")
            linear(layer.ffn.linear_1, f"{at}.fc2")
            norm(layer.ffn.layer_norm, f"{at}.final_layer_norm")
    linear(spec.encoder.conv1, "model.encoder.conv1")
    linear(spec.encoder.conv2, "model.encoder.conv2")
    table = weights["model.decoder.embed_tokens.weight"]
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = table

    ids = tokenizer["model"]["vocab"] | {t["content"]: t["id"] for t in tokenizer["added_tokens"]}
    spec.register_vocabulary(sorted(ids, key=ids.get))
    spec.config.suppress_ids = rules["suppress_tokens"]
    spec.config.suppress_ids_begin = rules["begin_suppress_tokens"]
    spec.config.alignment_heads = rules["alignment_heads"]
    spec.config.lang_ids = sorted(rules["lang_to_id"].values())
    spec.validate()
    spec.optimize(quantization="int8")
    folder.mkdir(parents=True, exist_ok=True)
    spec.save(str(folder))
    shutil.copy(fetch("tokenizer.json"), folder)


if not Path(sys.argv[1], "tokenizer.json").exists():
    convert(Path(sys.argv[1]))
