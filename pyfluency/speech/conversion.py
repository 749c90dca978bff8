"""Whisper's weights as their makers publish them, in CTranslate2's format with 8 bits each.

CTranslate2's own converter needs PyTorch, and several times the memory of the model.
"""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors import safe_open
from tokenizers import Tokenizer

from .whisper import COPIED, SETTINGS, WEIGHTS


class _Weights:
    """Fills the parts of a specification from the tensors under a name."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __getitem__(self, name: str) -> Any:
        # A file that stayed open would stay mapped, and so in memory.
        with safe_open(self._path, "numpy") as file:
            return file.get_tensor(f"model.{name}").astype(np.float32)

    def affine(self, part: Any, name: str) -> None:
        part.weight, part.bias = self[f"{name}.weight"], self[f"{name}.bias"]

    def norm(self, part: Any, name: str) -> None:
        part.gamma, part.beta = self[f"{name}.weight"], self[f"{name}.bias"]

    def attention(self, part: Any, name: str, fused: str) -> None:
        """`fused` has a word for each of the part's matrices, which stacks those projections."""
        self.norm(part.layer_norm, f"{name}_layer_norm")
        self.affine(part.linear[-1], f"{name}.out_proj")
        for matrix, roles in zip(part.linear, fused.split()):
            weights = [self[f"{name}.{role}_proj.weight"] for role in roles]
            biases = [  # Keys have none.
                np.zeros_like(weight[:, 0]) if role == "k" else self[f"{name}.{role}_proj.bias"]
                for role, weight in zip(roles, weights)
            ]
            matrix.weight, matrix.bias = np.vstack(weights), np.hstack(biases)

    def stack(self, part: Any, name: str) -> None:
        part.position_encodings.encodings = self[f"{name}.embed_positions.weight"]
        self.norm(part.layer_norm, f"{name}.layer_norm")
        for number, layer in enumerate(part.layer):
            own = f"{name}.layers.{number}"
            self.attention(layer.self_attention, f"{own}.self_attn", "qkv")
            if name == "decoder":
                self.attention(layer.attention, f"{own}.encoder_attn", "q kv")
            self.norm(layer.ffn.layer_norm, f"{own}.final_layer_norm")
            self.affine(layer.ffn.linear_0, f"{own}.fc1")
            self.affine(layer.ffn.linear_1, f"{own}.fc2")
            layer.validate()
            layer.optimize("int8")


def convert(source: Path, target: Path) -> None:
    """Write the model of the folder `source` into the folder `target`."""
    shape, decoding = (json.loads((source / name).read_bytes()) for name in SETTINGS)
    sizes = ("encoder_layers", "encoder_attention_heads", "decoder_layers")
    spec = WhisperSpec(*(shape[name] for name in (*sizes, "decoder_attention_heads")))
    weights, encoder, decoder = _Weights(source / WEIGHTS), spec.encoder, spec.decoder

    decoder.embeddings.weight = weights["decoder.embed_tokens.weight"]
    decoder.embeddings.validate()
    decoder.embeddings.optimize("int8")
    decoder.projection.weight = decoder.embeddings.weight
    decoder.projection.weight_scale = decoder.embeddings.weight_scale
    weights.affine(encoder.conv1, "encoder.conv1")
    weights.affine(encoder.conv2, "encoder.conv2")
    weights.stack(encoder, "encoder")
    weights.stack(decoder, "decoder")

    tokenizer = Tokenizer.from_file(str(source / COPIED[0]))
    tokens = [*map(tokenizer.id_to_token, range(tokenizer.get_vocab_size()))]
    times = (f"<|{step / 50:.2f}|>" for step in range(shape["vocab_size"] - len(tokens)))
    spec.register_vocabulary([*tokens, *times])
    spec.config.suppress_ids = decoding["suppress_tokens"]
    spec.config.suppress_ids_begin = decoding["begin_suppress_tokens"]
    spec.config.alignment_heads = decoding["alignment_heads"]
    spec.config.lang_ids = sorted(decoding.get("lang_to_id", {}).values())
    spec.validate()
    spec.optimize()
    spec.save(str(target))
    for name in COPIED:
        shutil.copyfile(source / name, target / name)
