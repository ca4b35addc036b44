"""EmpLite's layers, each of which the settings can resize or leave out."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout

from emplite.model.features import CASE_IDS, PADDING, REPEAT_IDS, TAGS
from emplite_training.recipe import NetworkSettings
from emplite_training.student.dataset import Batch
from emplite_training.student.layers import (
    BiLstm,
    CharacterEncoder,
    EditorHead,
    JoinHead,
    SelfAttention,
    WordEmbedding,
)


class NetworkOutputs(NamedTuple):
    """Each has a row for each text and a column for each token."""

    logits: Tensor
    join_logits: Tensor | None
    states: Tensor
    """Those of the last BiLSTM layer."""
    gate_logits: Tensor | None
    """One for each text: whether it is of the editor's kinds."""


class Network(nn.Module):
    def __init__(
        self, settings: NetworkSettings, outputs: int, words: int, start: Tensor | None = None
    ) -> None:
        """With a frozen encoder, `words` is the width of its vectors, not a vocabulary's size."""
        super().__init__()
        self.settings, self.dropout = settings, settings.dropout
        self.words = None if settings.encoder else WordEmbedding(settings, words, start)
        self.characters = CharacterEncoder(settings) if settings.characters != "none" else None
        self.cases = _small_embedding(CASE_IDS, settings.case_size)
        self.tags = _small_embedding(len(TAGS) + 1, settings.tag_size)
        width = words if settings.encoder else settings.word_size
        width += settings.case_size + (self.characters.width if self.characters else 0)
        self.repeats = _small_embedding(REPEAT_IDS, settings.repeat_size)
        width += settings.repeat_size
        widths = [width] + [2 * settings.lstm_size] * (settings.lstm_layers - 1)
        self.self_attention = None
        if size := settings.self_attention_size:
            self.self_attention = SelfAttention(widths[-1] + width, size)
            widths[-1] += size
        self.lstms = nn.ModuleList(
            BiLstm(each, settings.lstm_size, settings.recurrent_dropout) for each in widths
        )
        width = 2 * settings.lstm_size + settings.tag_size
        self.dense = nn.Linear(width, settings.dense_size or outputs)
        self.output = nn.Linear(settings.dense_size, outputs) if settings.dense_size else None
        self.attention = nn.Linear(width, 1, bias=False) if settings.attention else None
        self.context = (
            nn.Linear(width, self.dense.out_features, bias=False) if settings.attention else None
        )
        self.join_head = None
        if settings.join_size:
            self.join_head = JoinHead(settings.dense_size or width, settings.join_size)
        self.editor_head = None
        if settings.editor_head:
            self.editor_head = EditorHead(settings.dense_size or width, settings.gate_bias)

    def forward(self, batch: Batch, editor_shares: Tensor | None = None) -> NetworkOutputs:
        parts = [self.words(batch["word_ids"]) if self.words else batch["vectors"].float()]
        if self.characters:
            parts.append(self.characters(batch["character_ids"]))
        if self.cases:
            parts.append(self.cases(batch["case_ids"]))
        if self.repeats:
            parts.append(self.repeats(batch["repeat_ids"]))
        inputs = dropout(torch.cat(parts, -1), self.dropout, self.training)
        padding = batch["word_ids"] == PADDING
        states = inputs
        for lstm in self.lstms:
            if self.self_attention and lstm is self.lstms[-1]:
                seen = torch.cat([states, inputs.to(states.dtype)], -1)
                states = torch.cat([states, self.self_attention(seen, padding)], -1)
            states = lstm(states, batch["lengths"])
        joined = states
        if self.tags:
            joined = torch.cat([states, self.tags(batch["tag_ids"]).to(states.dtype)], -1)
        hidden = self.dense(joined)
        if self.attention and self.context:
            energies = self.attention(joined.tanh())
            weights = energies.masked_fill(padding[..., None], -torch.inf).softmax(1)
            # The same as joining the attention-weighted sum to every token before the dense layer.
            hidden = hidden + self.context(weights.transpose(1, 2) @ joined)
        with torch.autocast("cpu", enabled=False):
            features = hidden.float().relu() if self.output else joined.float()
            logits = self.output(features) if self.output else hidden.float()
            join_logits = self.join_head(features) if self.join_head else None
            gate_logits = None
            if self.editor_head:
                shifts, gate_logits = self.editor_head(features, padding, editor_shares)
                logits = logits + shifts[..., None]
        return NetworkOutputs(logits, join_logits, states, gate_logits)


def _small_embedding(ids: int, size: int) -> nn.Embedding | None:
    if not size:
        return None
    embedding = nn.Embedding(ids, size)
    nn.init.normal_(embedding.weight, std=0.3)
    return embedding
