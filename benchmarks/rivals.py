"""What a user might pick instead, each as a function of one text."""

import warnings
from collections.abc import Callable
from pathlib import Path

import torch
import transformers
import yake

from emplite.model.runtime import open_session

_ROBERTA = "FacebookAI/roberta-base"


def keyword_extractor() -> Callable[[str], object]:
    extract: Callable[[str], object] = yake.KeywordExtractor(n=1, top=4).extract_keywords
    return extract


def roberta(cache: Path) -> Callable[[str], object]:
    """RoBERTa-base with a token head: float32, ONNX Runtime, one thread. The head is untrained."""
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    tokenizer = transformers.AutoTokenizer.from_pretrained(_ROBERTA)
    path = cache / "roberta-base.onnx"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        model = transformers.AutoModelForTokenClassification.from_pretrained(
            _ROBERTA, num_labels=1, attn_implementation="eager"
        )
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                model.eval(),
                (tokenizer("A few words", return_tensors="pt")["input_ids"],),
                path,
                input_names=["ids"],
                dynamic_axes={"ids": {1: "tokens"}},
                dynamo=False,
            )
    session = open_session(str(path))
    return lambda text: session.run(None, {"ids": [tokenizer(text)["input_ids"]]})
