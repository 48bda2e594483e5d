"""SmolVLM's safetensors to the two GGUF files that llama.cpp wants: a language model and an image projector."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from saytree_behavior_lib.errors import InputError
from saytree_llm_planner.local.convert import finish, tensors_in, write_language_model

_VOCABULARY = 49280
_CHAT_TEMPLATE = (
    "<|im_start|>{% for message in messages %}User:{{ message.content }}<end_of_utterance>{{ '\\n' }}{% endfor %}"
    "Assistant:"
)
_END_OF_UTTERANCE = 49279
# What the configuration leaves out where it is SigLIP's default.
_VISION_DEFAULTS = {"num_hidden_layers": 12, "intermediate_size": 3072, "layer_norm_eps": 1e-6}


def check(config: dict[str, Any]) -> None:
    if (config.get("model_type"), config.get("text_config", {}).get("vocab_size")) != ("idefics3", _VOCABULARY):
        raise InputError("only SmolVLM-500M and -256M are converted; serve another and give --vision-model openai:NAME")


def convert(folder: Path, target: Path, progress: Callable[[float], None], *, projector: Path) -> None:
    """The projector is in place, whole, before `target` is."""
    config = json.loads((folder / "config.json").read_bytes())
    vision = _VISION_DEFAULTS | config["vision_config"]
    writer = _projector_writer(folder / "projector.gguf", config, vision)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.MMPROJ, vision["num_hidden_layers"])

    def language_tensors() -> Iterator[tuple[str, NDArray[Any]]]:
        for key, weights in tensors_in(folder, progress):
            if name := names.get_name(key, try_suffixes=(".weight", ".bias")):
                kind = _precision(name, weights)
                writer.add_tensor(name, gguf.quantize(weights.astype(np.float32), kind), raw_dtype=kind)
            else:
                yield key.replace("text_model.", ""), weights

    text = config["text_config"] | {"bos_token_id": 1, "eos_token_id": _END_OF_UTTERANCE}
    write_language_model(folder, target, text, (gguf.MODEL_ARCH.LLAMA, "smollm"), _CHAT_TEMPLATE, language_tensors())
    finish(writer)
    (folder / "projector.gguf").replace(projector)


def _projector_writer(file: Path, config: dict[str, Any], vision: dict[str, Any]) -> gguf.GGUFWriter:
    writer = gguf.GGUFWriter(file, gguf.MODEL_ARCH_NAMES[gguf.MODEL_ARCH.MMPROJ])
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type(gguf.VisionProjectorType.IDEFICS3)
    writer.add_vision_projection_dim(config["text_config"]["hidden_size"])
    writer.add_vision_projector_scale_factor(config["scale_factor"])
    writer.add_vision_image_size(vision["image_size"])
    # SmolVLM would enlarge every picture to 2048 pixels, and read it as 17 tiles.
    writer.add_vision_preproc_image_size(vision["image_size"])
    writer.add_vision_patch_size(vision["patch_size"])
    writer.add_vision_embedding_length(vision["hidden_size"])
    writer.add_vision_feed_forward_length(vision["intermediate_size"])
    writer.add_vision_block_count(vision["num_hidden_layers"])
    writer.add_vision_head_count(vision["num_attention_heads"])
    writer.add_vision_attention_layernorm_eps(vision["layer_norm_eps"])
    writer.add_vision_use_gelu(True)
    writer.add_vision_image_mean([0.5] * 3)
    writer.add_vision_image_std([0.5] * 3)
    return writer


def _precision(name: str, weights: NDArray[Any]) -> gguf.GGMLQuantizationType:
    is_matrix = weights.ndim == 2 and "position" not in name
    return gguf.GGMLQuantizationType.Q8_0 if is_matrix else gguf.GGMLQuantizationType.F32
