"""A Whisper checkpoint as Hugging Face keeps it, written in the format that whisper.cpp reads."""

import json
import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

FILES = ["config.json", "preprocessor_config.json", "vocab.json", "model.safetensors"]

_MAGIC = b"lmgg"
_SIZES = (
    "vocab_size",
    *("max_source_positions", "d_model", "encoder_attention_heads", "encoder_layers"),
    *("max_target_positions", "d_model", "decoder_attention_heads", "decoder_layers"),
    "num_mel_bins",
)
_UNSEEN = [byte for byte in range(256) if byte == 32 or not chr(byte).isprintable()]
_BYTES = {chr(byte): byte for byte in range(256)} | {chr(256 + count): byte for count, byte in enumerate(_UNSEEN)}
"""A vocabulary spells a byte as its Latin-1 letter, and those that cannot be seen as the letters after these."""
_RENAMES = {
    r"^model\.": "",
    r"\.layers\.": ".blocks.",
    "self_attn": "attn",
    "encoder_attn": "cross_attn",
    "final_layer_norm": "mlp_ln",
    "_layer_norm": "_ln",
    r"^encoder\.layer_norm": "encoder.ln_post",
    "layer_norm": "ln",
    "q_proj": "query",
    "k_proj": "key",
    "v_proj": "value",
    "out_proj": "out",
    "fc1": "mlp.0",
    "fc2": "mlp.2",
    r"embed_positions\.weight": "positional_embedding",
    "embed_tokens": "token_embedding",
}


def convert(folder: Path, target: Path) -> None:
    config, features, vocabulary = (json.loads((folder / name).read_bytes()) for name in FILES[:3])
    filters = np.array(features["mel_filters"], "<f4")
    with target.open("wb") as file:
        file.write(_MAGIC + _integers(*(config[size] for size in _SIZES), True))
        file.write(_integers(*filters.shape) + filters.tobytes())
        file.write(_integers(len(vocabulary)))
        for token in sorted(vocabulary, key=vocabulary.get):
            file.write(_integers(len(token)) + bytes(_BYTES[letter] for letter in token))
        for name, tensor in _tensors(folder / FILES[3]):
            is_half = tensor.dtype == np.float16
            file.write(_integers(tensor.ndim, len(name), is_half, *reversed(tensor.shape)) + name.encode())
            file.write(tensor.tobytes())


def _tensors(path: Path) -> Iterator[tuple[str, NDArray[Any]]]:
    """Matrices of weights are halved, and the rest kept in single precision."""
    for name, tensor in load_file(path).items():
        for old, new in _RENAMES.items():
            name = re.sub(old, new, name)
        if ".conv" in name and tensor.ndim == 1:
            tensor = tensor[:, np.newaxis]
        yield name, tensor.astype("<f2" if name.endswith("weight") and tensor.ndim > 1 else "<f4")


def _integers(*numbers: int) -> bytes:
    return struct.pack(f"<{len(numbers)}i", *numbers)
