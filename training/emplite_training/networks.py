"""EmpLite's layers, each of which the settings can resize or leave out."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, pad

from emplite.features import CASE_IDS, CHARACTER_IDS, FIRST_WORD_ID, PADDING, TAGS
from emplite_training.examples import Batch
from emplite_training.labelling import STATE_SIZE
from emplite_training.recipe import NetworkSettings

_PROJECTION_SIZE = 192


class WordEmbedding(nn.Module):
    """A table of word vectors, optionally added to a learnt projection of wider, fixed ones.

    The projection carries what is learnt of frequent words over to rare ones, and costs nothing
    at run time, because only the sum is exported.
    """

    def __init__(self, settings: NetworkSettings, words: int, start: Tensor | None) -> None:
        super().__init__()
        self.table = nn.Embedding(FIRST_WORD_ID + words, settings.word_size)
        nn.init.normal_(self.table.weight, std=0.05)
        self.projection = None
        if start is not None:
            start = pad(start, (0, 0, FIRST_WORD_ID, 0))
            if start.shape[1] == settings.word_size:
                found = start.any(dim=1)
                self.table.weight.data[found] = start[found] * settings.word_size**0.5 / 2
            else:
                self.source = nn.Buffer(start, persistent=False)
                self.projection = nn.Sequential(
                    nn.Linear(start.shape[1], _PROJECTION_SIZE),
                    nn.GELU(),
                    nn.Linear(_PROJECTION_SIZE, settings.word_size),
                )
                nn.init.zeros_(self.table.weight)
        self.table.requires_grad_(not settings.freeze_words)

    def forward(self, ids: Tensor) -> Tensor:
        vectors: Tensor = self.table(ids)
        if self.projection is None:
            return vectors
        distinct, places = torch.unique(ids, return_inverse=True)
        projected: Tensor = self.projection(self.source[distinct]).float()
        return vectors + nn.functional.embedding(places, projected)

    @torch.no_grad()
    def collapse(self) -> None:
        self.table.weight.copy_(self(torch.arange(len(self.table.weight))))
        self.projection = None


class CharacterEncoder(nn.Module):
    """Convolutions side by side, or a BiLSTM, over a token's characters; then the maximum."""

    def __init__(self, settings: NetworkSettings) -> None:
        super().__init__()
        size, filters = settings.character_size, settings.character_filters
        self.table = nn.Embedding(CHARACTER_IDS, size)
        nn.init.normal_(self.table.weight, std=0.3)
        self.lstm = None
        widths = settings.character_widths
        if settings.characters == "lstm":
            self.lstm, widths = nn.LSTM(size, filters, batch_first=True, bidirectional=True), []
        self.convolutions = nn.ModuleList(
            nn.Conv1d(size, filters, w, padding=w // 2) for w in widths
        )
        self.width = filters * (len(widths) or 2)

    def forward(self, ids: Tensor) -> Tensor:
        spellings, places = _distinct_rows(ids.flatten(0, 1))
        characters = self.table(spellings)
        if self.lstm:
            pooled = self.lstm(characters)[0].amax(1)
        else:
            maps = [layer(characters.transpose(1, 2)) for layer in self.convolutions]
            pooled = torch.cat(maps, 1).max(2).values
        return nn.functional.embedding(places.view(ids.shape[:2]), pooled.float().relu())


class Network(nn.Module):
    def __init__(
        self, settings: NetworkSettings, outputs: int, words: int, start: Tensor | None = None
    ) -> None:
        """With a frozen encoder, `words` is the width of its vectors, not a vocabulary's size."""
        super().__init__()
        self.settings = settings
        self.words = None if settings.encoder else WordEmbedding(settings, words, start)
        self.characters = CharacterEncoder(settings) if settings.characters != "none" else None
        self.cases = _small_embedding(CASE_IDS, settings.case_size)
        self.tags = _small_embedding(len(TAGS) + 1, settings.tag_size)
        width = words if settings.encoder else settings.word_size
        width += settings.case_size + (self.characters.width if self.characters else 0)
        self.lstm = nn.LSTM(
            width, settings.lstm_size, settings.lstm_layers, batch_first=True, bidirectional=True
        )
        width = 2 * settings.lstm_size + settings.tag_size
        self.dense = nn.Linear(width, settings.dense_size or outputs)
        self.output = nn.Linear(settings.dense_size, outputs) if settings.dense_size else None
        self.attention = nn.Linear(width, 1, bias=False) if settings.attention else None
        self.context = (
            nn.Linear(width, self.dense.out_features, bias=False) if settings.attention else None
        )

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Each token's logits, and its BiLSTM state."""
        parts = [self.words(batch["word_ids"]) if self.words else batch["vectors"].float()]
        if self.characters:
            parts.append(self.characters(batch["character_ids"]))
        if self.cases:
            parts.append(self.cases(batch["case_ids"]))
        inputs = dropout(torch.cat(parts, -1), self.settings.dropout, self.training)
        states = self._recur(inputs, batch["lengths"])
        joined = states
        if self.tags:
            joined = torch.cat([states, self.tags(batch["tag_ids"]).to(states.dtype)], -1)
        hidden = self.dense(joined)
        if self.attention and self.context:
            padding = (batch["word_ids"] == PADDING)[..., None]
            weights = self.attention(joined.tanh()).masked_fill(padding, -torch.inf).softmax(1)
            # The same as joining the attention-weighted sum to every token before the dense layer.
            hidden = hidden + self.context(weights.transpose(1, 2) @ joined)
        with torch.autocast("cpu", enabled=False):
            hidden = hidden.float()
            return self.output(hidden.relu()) if self.output else hidden, states

    def state_head(self) -> nn.Linear:
        """A layer, for training only, that predicts the teacher's states from this network's."""
        return nn.Linear(2 * self.settings.lstm_size, STATE_SIZE)

    def _recur(self, values: Tensor, lengths: Tensor) -> Tensor:
        """The BiLSTM, one direction at a time: packed sequences miss PyTorch's fast kernel."""
        steps = torch.arange(values.shape[1])
        if lengths.min() == len(steps) and not self.settings.recurrent_dropout:
            states: Tensor = self.lstm(values)[0]
            return states
        rows = torch.arange(len(values))[:, None]
        mirrored = rows, torch.where(steps < lengths[:, None], lengths[:, None] - 1 - steps, steps)
        for layer in range(self.settings.lstm_layers):
            backwards = self._one_direction(values[mirrored], f"l{layer}_reverse")[mirrored]
            values = torch.cat([self._one_direction(values, f"l{layer}"), backwards], -1)
        return values

    def _one_direction(self, values: Tensor, suffix: str) -> Tensor:
        names = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        weights = [getattr(self.lstm, f"{name}_{suffix}") for name in names]
        # nn.LSTM has no recurrent dropout. Zeroing columns of the recurrent weights is the same
        # thing, with one mask for the whole batch.
        size, rate = self.settings.lstm_size, self.settings.recurrent_dropout
        weights[1] = weights[1] * dropout(torch.ones(size), rate, self.training)
        zeros = values.new_zeros(1, len(values), size)
        return torch.lstm(values, (zeros, zeros), weights, True, 1, 0, self.training, False, True)[
            0
        ]


def _small_embedding(ids: int, size: int) -> nn.Embedding | None:
    if not size:
        return None
    embedding = nn.Embedding(ids, size)
    nn.init.normal_(embedding.weight, std=0.3)
    return embedding


def _distinct_rows(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Like torch.unique(dim=0) with its inverse, which is many times slower."""
    array = rows.contiguous().numpy()
    keys = array.view(f"V{array.shape[1] * array.itemsize}").ravel()
    _, first, places = np.unique(keys, return_index=True, return_inverse=True)
    return rows[first], torch.from_numpy(places)
