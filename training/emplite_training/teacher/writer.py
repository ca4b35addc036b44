"""Fine-tune a language model on several kinds of text, and have it write more lines of each."""

from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import torch
import transformers
from torch import Tensor
from torch.nn.functional import cross_entropy
from tqdm import tqdm

from emplite_training.batching import packed_batches, padded
from emplite_training.cache import Cache, digest
from emplite_training.device import DEVICE, ON_GPU, mixed_precision
from emplite_training.recipe import WriterSettings
from emplite_training.teacher.pretrained import load_pretrained
from emplite_training.teacher.tuning import Tuning

_LONGEST_LINE = 48  # in subwords
_ROW_LENGTH = 128
_SHARD_LINES = 16_000 if ON_GPU else 200
_STEPS_BETWEEN_DROPS = 4
_IGNORED = -100


class Writer:
    def __init__(
        self, settings: WriterSettings, styles: Sequence[Sequence[str]], cache: Cache
    ) -> None:
        """`styles` holds the example lines of each kind of text."""
        self._settings, self._styles, self._cache = settings, styles, cache
        self._key = digest(settings.model_dump(exclude={"temperature"}), styles)

    def write(self, style: int, count: int) -> list[str]:
        """Up to `count` lines: one that runs past the longest allowed is dropped."""
        lines: list[str] = []
        starts = range(0, count, _SHARD_LINES)
        for start in tqdm(starts, "writing", unit="shard", disable=None, leave=False):
            size = min(_SHARD_LINES, count - start)
            key = digest(self._key, self._settings.temperature, style, start, size)
            seed = int(digest(style, start), 16)  # not the key, which holds the model's path
            build = partial(self._write_shard, style, size, seed)
            lines += orjson.loads(self._cache.get(f"lines-{key}.json", build).read_bytes())
        return lines

    @cached_property
    def _pretrained(self) -> tuple[Any, Any]:
        loader = transformers.AutoModelForCausalLM
        tokenizer, model = load_pretrained(loader, self._settings.model, "writer")
        return tokenizer, model.to(DEVICE)

    @cached_property
    def _tuned(self) -> tuple[Any, Any]:
        path = self._cache.get(f"writer-{self._key}.pt", self._fine_tune)
        tokenizer, model = self._pretrained
        model.load_state_dict(torch.load(path, weights_only=True), strict=False)
        return tokenizer, model.eval()

    def _prompt(self, style: int) -> list[int]:
        """It starts with the end mark, which so also closes the line before."""
        tokenizer = self._pretrained[0]
        return [tokenizer.eos_token_id, *tokenizer.encode(str(style), add_special_tokens=False)]

    def _fine_tune(self, path: Path) -> None:
        settings, (tokenizer, model) = self._settings, self._pretrained
        examples = []
        for style, lines in enumerate(self._styles):
            prompt = self._prompt(style)
            spelt = tokenizer([f" {line}" for line in lines], add_special_tokens=False)["input_ids"]
            examples += [[*prompt, *ids] for ids in spelt if len(ids) < _LONGEST_LINE]
        # Batches of equally long lines would pull the writer towards short ones.
        rng, rows = np.random.default_rng(0), max(1, settings.batch_tokens // _ROW_LENGTH)
        epochs = [
            packed_batches(examples, _ROW_LENGTH - 1, rows, rng) for _ in range(settings.epochs)
        ]
        losses: list[Tensor] = []

        def loss(batch: list[list[int]]) -> Tensor:
            ids = padded([[*row, tokenizer.eos_token_id] for row in batch], _IGNORED).to(DEVICE)
            with mixed_precision(True):
                logits = model(ids[:, :-1].clamp(min=0), use_cache=False).logits
                value = cross_entropy(logits.flatten(0, 1), ids[:, 1:].flatten())
            losses.append(value.detach())
            return value

        def progress() -> str:
            return f"loss {torch.stack(losses[-len(epochs[0]) :]).mean():.3f}"

        groups = [{"params": list(model.parameters()), "lr": settings.learning_rate}]
        Tuning("writer", model, groups, epochs, loss, progress, seed=0).run(path)

    def _write_shard(self, style: int, count: int, seed: int, path: Path) -> None:
        tokenizer, model = self._tuned
        torch.manual_seed(seed)
        prompts = torch.tensor([self._prompt(style)] * count, device=DEVICE)
        end = tokenizer.eos_token_id
        rows = _sample(model, prompts, end, self._settings.temperature).tolist()
        finished = [row[: row.index(end)] for row in rows if end in row[1:] and row[0] != end]
        lines = tokenizer.batch_decode(finished) if finished else []
        path.write_bytes(orjson.dumps([line.strip() for line in lines]))


@torch.inference_mode()
def _sample(model: Any, prompts: Tensor, end: int, temperature: float) -> Tensor:
    """Unlike `model.generate`, this drops finished lines, which are soon most of the batch."""
    written = prompts.new_full((len(prompts), _LONGEST_LINE), end)
    rows = torch.arange(len(prompts), device=DEVICE)
    latest, memory = prompts, None
    with mixed_precision(True):
        for step in range(_LONGEST_LINE):
            output = model(latest, cache=memory, use_cache=True, logits_to_keep=1)
            chances = (output.logits[:, -1].float() / temperature).softmax(-1)
            latest, memory = chances.multinomial(1), output.cache
            written[rows, step] = latest[:, 0]
            if (step + 1) % _STEPS_BETWEEN_DROPS == 0:
                going = (written[rows, : step + 1] != end).all(1).nonzero()[:, 0]
                if not len(going):
                    break
                rows, latest = rows[going], latest[going]
                memory.batch_select_indices(going)
    return written
