"""A pretrained transformer, seen as one vector for each of EmpLite's tokens."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from torch import Tensor, nn

from emplite_training.batching import batches_by_length, padded
from emplite_training.cache import Cache, digest
from emplite_training.data.spelling import JOINS_LEFT
from emplite_training.device import DEVICE, ON_GPU
from emplite_training.teacher.pretrained import load_pretrained

Tokens = Sequence[str]

_MAX_PIECES_PER_TOKEN = 8
_BATCH_PIECES = 8192 if ON_GPU else 512


class Encoder(nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._tokenizer, self.transformer = load_pretrained(transformers.AutoModel, name, "encoder")
        self.width: int = self.transformer.config.hidden_size
        self._pieces = cache(self._spell)

    def pieces(self, tokens: Tokens) -> list[list[int]]:
        """Each token's subword ids, spaced and cased as in the text that encoders know best."""
        if "".join(tokens).isupper():
            tokens = [tokens[0].capitalize(), *(token.lower() for token in tokens[1:])]
        return [
            self._pieces(token if token.lower() in JOINS_LEFT else f" {token}") for token in tokens
        ]

    def length(self, tokens: Tokens) -> int:
        return sum(map(len, self.pieces(tokens))) + 2

    def forward(self, texts: Sequence[Tokens]) -> tuple[Tensor, Tensor]:
        """Each token's last state, and its mean over the upper third of the layers."""
        tokenizer, device = self._tokenizer, self.transformer.device
        first, last = tokenizer.cls_token_id, tokenizer.sep_token_id
        id_rows, owner_rows = [], []
        for pieces in map(self.pieces, texts):
            id_rows.append([first, *chain(*pieces), last])
            owner_rows.append([-1, *(at for at, token in enumerate(pieces) for _ in token), -1])
        ids = padded(id_rows, tokenizer.pad_token_id).to(device)
        places = torch.arange(max(map(len, texts)), device=device)
        pooling = (padded(owner_rows, -1).to(device)[:, None, :] == places[:, None]).float()
        pooling /= pooling.sum(-1, keepdim=True).clamp(min=1)
        mask = ids != tokenizer.pad_token_id
        layers = self.transformer(ids, attention_mask=mask, output_hidden_states=True).hidden_states
        upper = torch.stack(layers[-max(1, len(layers) // 3) :]).float().mean(0)
        return pooling @ layers[-1].float(), pooling @ upper

    @torch.inference_mode()
    def encode(self, texts: Sequence[Tokens]) -> Iterator[tuple[int, Tensor, Tensor]]:
        """Each text's index and its rows of `forward`, in the order that is quickest."""
        self.eval()
        for batch in batches_by_length([self.length(text) for text in texts], _BATCH_PIECES):
            last, upper = self([texts[index] for index in batch])
            for row, index in enumerate(batch):
                yield int(index), last[row, : len(texts[index])], upper[row, : len(texts[index])]

    def word_vectors(self, words: Sequence[str]) -> Tensor:
        """The mean input embedding of each word's pieces, in lower case and capitalised."""
        table = self.transformer.get_input_embeddings().weight.detach().float()
        vectors = []
        for word in words:
            spellings = [self._pieces(f" {form}") for form in (word, word.capitalize())]
            shortest = min(map(len, spellings))
            ids = [piece for pieces in spellings if len(pieces) == shortest for piece in pieces]
            vectors.append(table[ids].mean(0))
        return torch.stack(vectors)

    def _spell(self, spaced_token: str) -> list[int]:
        ids = self._tokenizer(spaced_token, add_special_tokens=False)["input_ids"]
        return list(ids[:_MAX_PIECES_PER_TOKEN]) or [self._tokenizer.unk_token_id]


def frozen_vectors(name: str, texts: Sequence[Tokens], store: Cache) -> NDArray[np.float16]:
    """The untuned encoder's vector for each token, with the texts end to end."""

    def write(path: Path) -> None:
        encoded = Encoder(name).to(DEVICE).encode(texts)
        by_text = {index: upper.cpu() for index, _, upper in encoded}
        np.save(path, torch.cat([by_text[index] for index in range(len(texts))]).half().numpy())

    vectors: NDArray[np.float16] = np.load(store.get(f"vectors-{digest(name, texts)}.npy", write))
    return vectors
