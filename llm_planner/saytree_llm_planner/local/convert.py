"""Hugging Face safetensors to a quantised GGUF file, for the SmolLM family, with no deep-learning framework."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy bfloat16, in which the weights come)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from saytree_behavior_lib.errors import InputError

# By (model type, vocabulary size): the architecture and llama.cpp's name for the pre-tokenizer.
_FAMILIES = {
    ("smollm3", 128256): (gguf.MODEL_ARCH.SMOLLM3, "llama-bpe"),
    ("llama", 49152): (gguf.MODEL_ARCH.LLAMA, "smollm"),
}
_NARROWEST_FOR_FOUR_BITS = 2048

# SmolLM3's own template writes today's date, which spoils the prompt cache, and turns thinking on.
_CHAT_TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role }}{{ '\\n' }}"
    "{% if message.role == 'assistant' %}PREFIX{% endif %}{{ message.content }}<|im_end|>{{ '\\n' }}{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant{{ '\\n' }}PREFIX{% endif %}"
)


def architecture_of(config: dict[str, Any]) -> tuple[gguf.MODEL_ARCH, str]:
    family = _FAMILIES.get((config.get("model_type", ""), config.get("vocab_size", 0)))
    if family is None:
        raise InputError("only SmolLM2 and SmolLM3 are converted; for another model, give --model local:FILE.gguf")
    return family


def convert(folder: Path, target: Path, progress: Callable[[float], None]) -> None:
    config = json.loads((folder / "config.json").read_bytes())
    family = architecture_of(config)
    no_thinking = "<think>\n\n</think>{{ '\\n' }}" if family[0] is gguf.MODEL_ARCH.SMOLLM3 else ""
    template = _CHAT_TEMPLATE.replace("PREFIX", no_thinking)
    write_language_model(folder, target, config, family, template, tensors_in(folder, progress))


def write_language_model(
    folder: Path,
    target: Path,
    config: dict[str, Any],
    family: tuple[gguf.MODEL_ARCH, str],
    chat_template: str,
    tensors: Iterator[tuple[str, NDArray[Any]]],
) -> None:
    architecture, pre_tokenizer = family
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[architecture])
    _add_sizes(writer, config)
    _add_tokenizer(writer, folder, config, pre_tokenizer)
    writer.add_chat_template(chat_template)
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    for key, stored in tensors:
        name = names.get_name(key, try_suffixes=(".weight",))
        assert name is not None, f"unknown tensor {key}"
        weights = _in_rotary_order(name, stored, config)
        kind = _precision(name, weights, config)
        writer.add_tensor(name, gguf.quantize(weights, kind), raw_dtype=kind)
    finish(writer)


def tensors_in(folder: Path, progress: Callable[[float], None]) -> Iterator[tuple[str, NDArray[Any]]]:
    tensors = [(shard, key) for shard in sorted(folder.glob("model*.safetensors")) for key in _open(shard).keys()]  # noqa: SIM118
    for done, (shard, key) in enumerate(tensors):
        progress(done / len(tensors))
        # Opened anew for each tensor, so that the pages already read leave memory.
        yield key, _open(shard).get_tensor(key)


def finish(writer: gguf.GGUFWriter) -> None:
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _open(shard: Path) -> Any:
    return safe_open(shard, framework="numpy")


def _precision(name: str, weights: NDArray[Any], config: dict[str, Any]) -> gguf.GGMLQuantizationType:
    if weights.ndim == 1:
        return gguf.GGMLQuantizationType.F32
    sensitive = not name.startswith("blk.") or ".attn_k." in name or ".attn_v." in name
    if sensitive or config["hidden_size"] < _NARROWEST_FOR_FOUR_BITS:
        return gguf.GGMLQuantizationType.Q8_0
    return gguf.GGMLQuantizationType.Q4_0


def _in_rotary_order(name: str, weights: NDArray[Any], config: dict[str, Any]) -> NDArray[Any]:
    """llama.cpp rotates neighbouring rows of each head, where Hugging Face rotates its two halves."""
    heads = {"attn_q": config["num_attention_heads"], "attn_k": config["num_key_value_heads"]}.get(name.split(".")[-2])
    if heads is None:
        return weights
    return np.swapaxes(weights.reshape(heads, 2, -1, weights.shape[1]), 1, 2).reshape(weights.shape)


def _add_sizes(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_vocab_size(config["vocab_size"])


def _add_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any], pre_tokenizer: str) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    tokens = {number: (text, gguf.TokenType.NORMAL) for text, number in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = (added["content"], kind)
    listed = [tokens.get(number, (f"[PAD{number}]", gguf.TokenType.UNUSED)) for number in range(config["vocab_size"])]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre_tokenizer)
    writer.add_token_list([text for text, _ in listed])
    writer.add_token_types([kind for _, kind in listed])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
