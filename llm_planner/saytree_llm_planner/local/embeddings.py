"""Sentence embeddings, which pick the few names that are worth the language model's time."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from saytree_llm_planner.local.paths import EMBEDDER_FILES


class Embedder:
    def __init__(self, folder: Path) -> None:
        self._weights, self._vocabulary = (folder / name for name in EMBEDDER_FILES)
        self._vectors: dict[str, NDArray[np.float32]] = {}

    def nearest(self, phrase: str, texts: Sequence[str], count: int) -> list[int]:
        """The texts' vectors are kept, and the phrase's is not."""
        for text in {*texts} - self._vectors.keys():
            self._vectors[text] = self._embed(text)
        similarity = np.stack([self._vectors[text] for text in texts]) @ self._embed(phrase)
        return [int(at) for at in np.argsort(-similarity, kind="stable")[:count]]

    def _embed(self, text: str) -> NDArray[np.float32]:
        tokenizer, session = self._network
        ids = np.array([tokenizer.encode(text, padding=None).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        total = session.run(None, inputs)[0][0].sum(axis=0)
        return np.asarray(total / np.linalg.norm(total), dtype=np.float32)

    @cached_property
    def _network(self) -> tuple[Any, Any]:
        import onnxruntime
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(self._vocabulary)).compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # idle threads spin, and would starve the language model
        return tokenizer, onnxruntime.InferenceSession(self._weights, options, providers=["CPUExecutionProvider"])
