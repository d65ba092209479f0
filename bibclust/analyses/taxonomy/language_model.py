"""A sentence-transformers model, run through ONNX. This needs the `semantic` extra."""

from contextlib import suppress
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import EntryNotFoundError
from tokenizers import Padding, Tokenizer, Truncation

from bibclust.core.arrays import Floats, thread_count
from bibclust.errors import InputError
from bibclust.progress import announce

_NETWORKS = "onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx"
_TOKENS = 64


class LanguageModel:
    def __init__(self, model: str) -> None:
        vocabulary, network = model_file(model, "tokenizer.json"), model_file(model, *_NETWORKS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = thread_count()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            tokenizer = Tokenizer.from_file(vocabulary)
            tokenizer.padding, tokenizer.truncation = Padding(), Truncation(_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
        except Exception as error:  # the two libraries' errors have no narrower base in common
            raise InputError(f"The model {model} cannot be loaded: {error}") from None

    def embed(self, texts: list[str]) -> Floats:
        """For each text, the sum of its tokens' vectors."""
        encoded = self._tokenizer.encode_batch(texts)
        ids = np.array([text.ids for text in encoded], np.int64)
        mask = np.array([text.attention_mask for text in encoded], np.int64)
        known = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        inputs = {wanted.name: known[wanted.name] for wanted in self._session.get_inputs()}
        return np.asarray((self._session.run(None, inputs)[0] * mask[:, :, None]).sum(axis=1), "f4")


def model_file(model: str, *names: str) -> Path:
    """The first of `names` in a folder, or else at Hugging Face; a download is kept for later."""

    folder = Path(model)
    if folder.is_dir():
        for name in names:
            if (folder / name).is_file():
                return folder / name
        raise InputError(f"{model} holds no {names[-1]}. Name the folder of an ONNX text model.")
    with suppress(Exception):  # a bad name, a refusal and a lost connection have the same remedy
        for name in names:
            if isinstance(kept := try_to_load_from_cache(model, name), str):
                return Path(kept)
        announce("Downloading the language model")
        for name in names:
            with suppress(EntryNotFoundError):
                return Path(hf_hub_download(model, name))
    raise InputError(
        f"{model} is not a folder, and its {names[-1]} cannot be fetched from Hugging Face. "
        "Check the name and the connection, or give the model's folder with --model."
    )
