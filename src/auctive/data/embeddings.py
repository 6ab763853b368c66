"""Texts to sentence embeddings, by an ONNX model from the Hugging Face hub or from a folder."""

import os
from collections.abc import Callable
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Any, Self

import numpy as np
import polars as pl

from auctive.arrays import Floats
from auctive.data.table import Table
from auctive.errors import AuctiveError
from auctive.phrases import needs_extra
from auctive.threads import in_parallel

DEFAULT = "Xenova/all-MiniLM-L6-v2"
VARIABLE = "AUCTIVE_EMBEDDINGS"
"""The environment variable that names another default."""
GRAPHS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
"""Where exporters put a model. The first is about twice as fast, and nearly the same."""
TOKENS = 256
CHARACTERS = 20 * TOKENS
KEY_BYTES = 16


class Embedder:
    """Gives each row's text a unit vector, and remembers it, since a text takes milliseconds.

    The model is loaded only when a text is new.
    """

    def __init__(self, model: bool | str | os.PathLike[str] = True) -> None:
        if model is True:
            model = os.environ.get(VARIABLE) or DEFAULT
        if not isinstance(model, str | os.PathLike):
            raise AuctiveError(
                f"embeddings= takes True, a model's name on the Hugging Face hub or a folder, not "
                f"{type(model).__name__}. Vectors of your own go in X."
            )
        self.model = os.fspath(model)
        self._known: dict[bytes, bytes] = {}

    def __call__(self, texts: pl.DataFrame) -> Floats:
        vectors = self._records(texts, keyed=False)
        if not vectors:
            return self(pl.DataFrame({"text": [""]}))[:0]
        cells = np.frombuffer(b"".join(vectors), dtype="<f2").astype(np.float32)
        if len(set(map(len, vectors))) > 1 or not np.isfinite(cells).all():
            raise AuctiveError(
                f"The embeddings kept for {self.model} are damaged, or came from another model. "
                "Export the labels, and make the project again."
            )
        return cells.reshape(len(texts), -1)

    def saved(self, texts: pl.DataFrame) -> bytes:
        """These rows' vectors, for `restore`."""
        records = self._records(texts, keyed=True)
        return len(records[0]).to_bytes(4) + b"".join(records)

    def restore(self, saved: bytes) -> None:
        """Take back what `saved` gave, with the same model. Other bytes are passed over."""
        size = int.from_bytes(saved[:4]) if isinstance(saved, bytes) else 0
        if size <= KEY_BYTES or size % 2 or (len(saved) - 4) % size:
            return
        for at in range(4, len(saved), size):
            self._known[saved[at : at + KEY_BYTES]] = saved[at + KEY_BYTES : at + size]

    def _records(self, texts: pl.DataFrame, keyed: bool) -> list[bytes]:
        joined = pl.concat_str(pl.all(), separator=" ").str.strip_chars().str.head(CHARACTERS)
        cells = texts.select(joined).to_series().to_list()
        keys = [blake2b(cell.encode(), digest_size=KEY_BYTES).digest() for cell in cells]
        new = {key: cell for key, cell in zip(keys, cells, strict=True) if key not in self._known}
        if new:
            self._known.update(zip(new, in_parallel(self._embed, [*new.values()]), strict=True))
        return [key + self._known[key] if keyed else self._known[key] for key in keys]

    @cached_property
    def _embed(self) -> Callable[[str], bytes]:
        return _loaded(self.model)

    def __repr__(self) -> str:
        return f"Embedder({self.model!r})"

    def __deepcopy__(self, memo: object) -> Self:
        """scikit-learn's copies of a model share what is remembered."""
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Embedder, (self.model,)


Choice = bool | str | os.PathLike[str] | Embedder | None
"""What the option `embeddings=` takes."""


def embedder_for(pool: Table, choice: Choice) -> Embedder | None:
    if choice is None or choice is False:
        return None
    embedder = choice if isinstance(choice, Embedder) else Embedder(choice)
    if pool.texts is None:
        raise AuctiveError(
            "Embeddings need a column of text, and none was found. Leave the option out, or say "
            "that a column's kind is text."
        )
    return embedder


def _loaded(model: str) -> Callable[[str], bytes]:
    try:
        import onnxruntime
        import tokenizers
    except ImportError:
        raise _not_installed() from None
    vocabulary, graph = _file(model, ("tokenizer.json",)), _file(model, GRAPHS)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4

    # One text at a time: nothing is padded, and a quantised model's rounding, which it sets for a
    # whole batch, cannot make a vector depend on its neighbours.
    def embed(text: str) -> bytes:
        ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
        offered = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        output = session.run(None, {name: offered[name] for name in offered if name in inputs})[0]
        vector = output.reshape(-1, output.shape[-1]).mean(axis=0)
        return (vector / np.linalg.norm(vector)).astype("<f2").tobytes()

    try:
        spec = tokenizers.Tokenizer.from_file(str(vocabulary))
        spec.padding, spec.truncation = None, tokenizers.Truncation(TOKENS)
        tokenizer = spec.compile()
        session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        inputs = {given.name for given in session.get_inputs()}
        embed("a " * TOKENS)
    except Exception as error:  # Neither library has a narrower base for its errors.
        raise AuctiveError(f"{model} cannot be used as a sentence model: {error}") from None
    return embed


def _file(model: str, names: tuple[str, ...]) -> Path:
    """The first of `names` that the model has. The hub is asked only for what is not here yet."""
    # A folder that came with somebody's files must not be able to stand in for the default.
    if model != DEFAULT and Path(model).is_dir():
        if found := [Path(model, name) for name in names if Path(model, name).is_file()]:
            return found[0]
        raise AuctiveError(f"The model folder {model} needs a file {' or '.join(names)}.")
    try:
        from huggingface_hub import errors, hf_hub_download
    except ImportError:
        raise _not_installed() from None
    for at_hand in (True, False):
        for name in names:
            try:
                return Path(hf_hub_download(model, name, local_files_only=at_hand))
            except (errors.EntryNotFoundError, OSError, ValueError):
                continue
    raise AuctiveError(
        f"{model!r} is not a folder, and its {' or '.join(names)} could not be fetched from the "
        f"Hugging Face hub. Check the name and the connection, or set {VARIABLE} to a folder that "
        "holds an ONNX model."
    )


def _not_installed() -> AuctiveError:
    return AuctiveError(needs_extra("A sentence model", "embeddings"))
