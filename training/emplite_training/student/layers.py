"""The parts that a network is made of."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, pad

from emplite.model.features import CHARACTER_IDS, FIRST_WORD_ID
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
            channels = characters.transpose(1, 2)
            pooled = torch.cat([layer(channels) for layer in self.convolutions], 1).max(2).values
        return nn.functional.embedding(places.view(ids.shape[:2]), pooled.float().relu())


class BiLstm(nn.Module):
    def __init__(self, inputs: int, size: int, recurrent_dropout: float) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs, size, batch_first=True, bidirectional=True)
        self._rate = recurrent_dropout

    def forward(self, values: Tensor, lengths: Tensor) -> Tensor:
        """Padded texts go one direction at a time: packed ones miss PyTorch's fast kernel."""
        if lengths.min() == values.shape[1] and not self._rate:
            states: Tensor = self.lstm(values)[0]
            return states
        rows, steps = torch.arange(len(values))[:, None], torch.arange(values.shape[1])
        mirrored = rows, torch.where(steps < lengths[:, None], lengths[:, None] - 1 - steps, steps)
        backwards = self._one_direction(values[mirrored], "l0_reverse")[mirrored]
        return torch.cat([self._one_direction(values, "l0"), backwards], -1)

    def _one_direction(self, values: Tensor, suffix: str) -> Tensor:
        names = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        weights = [getattr(self.lstm, f"{name}_{suffix}") for name in names]
        # nn.LSTM has no recurrent dropout. Zeroing columns of the recurrent weights is the same
        # thing, with one mask for the whole batch.
        size = self.lstm.hidden_size
        weights[1] = weights[1] * dropout(weights[1].new_ones(size), self._rate, self.training)
        start = (values.new_zeros(1, len(values), size),) * 2
        return torch.lstm(values, start, weights, True, 1, 0, self.training, False, True)[0]


class SelfAttention(nn.Module):
    """Lets a word find its echo or its opposite, however far away, which a BiLSTM does badly."""

    HEADS = 2

    def __init__(self, inputs: int, size: int) -> None:
        super().__init__()
        self.projection = nn.Linear(inputs, 3 * size)
        self.head_size = size // self.HEADS
        self.scale: float = self.head_size**-0.5

    def forward(self, values: Tensor, padding: Tensor) -> Tensor:
        parts = self.projection(values).unflatten(-1, (3, self.HEADS, self.head_size))
        queries, keys, contents = parts.permute(2, 0, 3, 1, 4)
        # A word is most like itself, so its own score is fixed at 0.
        scores = queries @ keys.transpose(2, 3) * self.scale
        itself = torch.eye(values.shape[1], dtype=torch.bool, device=values.device)
        scores = scores.masked_fill(itself, 0)
        weights = scores.masked_fill(padding[:, None, None], -torch.inf).softmax(-1)
        found: Tensor = weights @ contents
        return found.transpose(1, 2).flatten(2)


class JoinHead(nn.Module):
    """Says how firmly each token belongs with the next, from the features of both."""

    def __init__(self, inputs: int, size: int) -> None:
        super().__init__()
        self.pairs = nn.Conv1d(inputs, size, kernel_size=2)
        self.output = nn.Linear(size, 1)

    def forward(self, features: Tensor) -> Tensor:
        """A logit for each token. That of a text's last token means nothing."""
        pairs = self.pairs(pad(features.transpose(1, 2), (0, 1))).transpose(1, 2)
        logits: Tensor = self.output(pairs.relu())
        return logits.squeeze(-1)


class EditorHead(nn.Module):
    """Shifts the readers' logits to the editor's, as far as a gate finds the text to be theirs.

    The editor and the readers disagree too much for one output to learn both without blurring.
    """

    def __init__(self, inputs: int, bias: float) -> None:
        super().__init__()
        self.projection, self.bias = nn.Linear(inputs, 3), bias

    def forward(
        self, features: Tensor, padding: Tensor, shares: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """Each token's shift, and each text's gate logit. Known `shares` stand in for the gate."""
        shifts, votes, energies = self.projection(features).unbind(-1)
        gates = (votes * energies.masked_fill(padding, -torch.inf).softmax(1)).sum(1)
        if shares is None:
            shares = (gates + self.bias).sigmoid()
        return shifts * shares[:, None], gates


def _distinct_rows(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Like torch.unique(dim=0) with its inverse, which is many times slower."""
    array = rows.contiguous().cpu().numpy()
    keys = array.view(f"V{array.shape[1] * array.itemsize}").ravel()
    _, first, places = np.unique(keys, return_index=True, return_inverse=True)
    return rows[first], torch.from_numpy(places).to(rows.device)
