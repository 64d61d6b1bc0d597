"""Runs the embedding model."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import regex
from numpy.typing import NDArray

from governance.search.words import STOP_WORDS

MAX_TOKENS = 256
MULTILINGUAL_VOCABULARY = 100_000
_SAMPLE = (
    "Agents propose decisions, learnings, fragments and postmortems; people read each one, then approve or "
    "reject it, and every agent in every editor recalls the same answer."
)
_LATIN = regex.compile(r"\p{Latin}")
_OTHER_LETTER = regex.compile(r"[^\P{L}\p{Latin}]")


@dataclass(frozen=True)
class Embedding:
    whole: NDArray[np.float32]
    tokens: NDArray[np.float32]  # a row for each token that carries meaning
    words: list[str]  # the word that each of those tokens is a piece of


class Encoder:
    """Thread-safe. Each text is embedded alone: a quantised model's output depends on its whole batch."""

    def __init__(self, weights: Path, vocabulary: Path) -> None:
        # Left alone, the runtime keeps a device identifier and reports its use to its maker.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        # Imported here, so that keyword search works where these do not.
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(str(vocabulary))
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        # Texts this short gain little from more threads, which would spin beside the user's own work.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(str(weights), options, ["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]
        sample = self.embed(_SAMPLE)
        self.width = len(sample.whole)
        # Processor types round differently, so the same files are not always the same model.
        self.fingerprint = _fingerprint([weights, vocabulary], sample.tokens.tobytes())

    def can_read(self, text: str) -> bool:
        """An English model finds all Chinese texts alike, and all Russian ones: it must not judge them."""
        if self._tokenizer.get_vocab_size() >= MULTILINGUAL_VOCABULARY:
            return True
        return len(_LATIN.findall(text)) > len(_OTHER_LETTER.findall(text))

    def embed(self, text: str) -> Embedding:
        encoding = self._tokenizer.encode(text, encode_special_tokens=True)
        ids = np.array([encoding.ids], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vectors = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0]
        words = _whole_words(self._tokenizer.decode_tokens(encoding))
        kept = [at for at, word in enumerate(words) if _carries_meaning(word)]
        return Embedding(vectors.mean(axis=0), vectors[kept], [words[at] for at in kept])


def _whole_words(tokens: list[str]) -> list[str]:
    """For each token, its word. WordPiece marks a word's later pieces, and other tokenizers its first."""
    words: list[list[str]] = []
    for token in tokens:
        if token.startswith("##") and words:
            words[-1].append(token[2:])
        else:
            words.append([token.lstrip("▁Ġ").lower()])
    return ["".join(pieces) for pieces in words for _ in pieces]


def _carries_meaning(word: str) -> bool:
    """False for stop words, punctuation and markers such as [CLS] and [UNK]."""
    return word.isalnum() and word not in STOP_WORDS


def _fingerprint(files: list[Path], output: bytes) -> str:
    both = hashlib.sha256(output)
    for file in files:
        with file.open("rb") as stream:
            both.update(hashlib.file_digest(stream, "sha256").digest())
    return both.hexdigest()[:8]
