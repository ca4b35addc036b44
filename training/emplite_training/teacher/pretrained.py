"""Load a pretrained transformer by its name on a model hub, or from a folder."""

from typing import Any

import torch
import transformers

from emplite_training.errors import TrainingError


def load_pretrained(loader: Any, name: str, role: str) -> tuple[Any, Any]:
    """The tokeniser, and the model as `loader`, one of the library's Auto classes, builds it."""
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        return tokenizer, loader.from_pretrained(name, dtype=torch.float32)
    except (OSError, ValueError) as error:
        raise TrainingError(f"cannot load the {role} {name!r}: {error}") from error
