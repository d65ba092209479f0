"""Sentence embeddings of many texts."""

from os import PathLike
from pathlib import Path

import numpy as np

from bibclust.core.arrays import Floats
from bibclust.errors import InputError
from bibclust.progress import announce

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_BATCH = 32


def model_name(model: str | PathLike[str] | None) -> str:
    """A folder's full path, which serves from any working folder, or a Hugging Face name."""
    if model is None:
        return DEFAULT_MODEL
    return str(Path(model).resolve() if Path(model).is_dir() else model)


class Encoder:
    def __init__(self, model: str) -> None:
        try:  # an optional extra
            from bibclust.analyses.taxonomy.language_model import LanguageModel
        except ImportError:
            raise InputError(
                'Semantic mapping needs more packages: pip install "bibclust[semantic]"'
            ) from None
        self._model = LanguageModel(model)

    def encode(self, texts: list[str], stage: str) -> Floats:
        """A vector of length 1 for each of at least one text."""
        order = np.argsort([len(text) for text in texts], kind="stable")  # for less padding
        batches = []
        for start in range(0, len(texts), _BATCH):
            announce(stage, start / len(texts))
            batches.append(
                self._model.embed([texts[index] for index in order[start : start + _BATCH]])
            )
        return unit(np.concatenate(batches)[np.argsort(order)])


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9))
