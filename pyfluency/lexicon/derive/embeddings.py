"""Sentence embeddings from all-MiniLM-L6-v2 (Apache-2.0), downloaded once and run with ONNX."""

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from onnxruntime import InferenceSession, SessionOptions
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"


class Embedder:
    def __init__(self) -> None:
        self._tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
        self._tokenizer.no_padding()
        options = SessionOptions()
        options.intra_op_num_threads = 1  # the texts are too short for threads to pay
        self._session = InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"), options)

    def __call__(self, texts: list[str]) -> NDArray[np.float32]:
        """The mean of each text's token vectors, as the model was trained to give."""
        return np.array([self._token_vectors(text).mean(axis=0) for text in texts])

    def _token_vectors(self, text: str) -> NDArray[np.float32]:
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        return self._session.run(["last_hidden_state"], inputs)[0][0]
