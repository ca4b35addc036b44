"""Train the bundle's part-of-speech tagger: small, and blind to letter case."""

import logging
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path

import orjson
from tqdm import tqdm

from emplite.model.bundle import load_bundle
from emplite.model.features import TAG_IDS, token_key
from emplite.model.tagger import PerceptronTagger, Tagger, pack_tagger, unpack_tagger
from emplite_training.cache import Cache, digest
from emplite_training.data.corpus import LabelledText
from emplite_training.data.splits import Splits
from emplite_training.data.unlabelled import gather
from emplite_training.errors import TrainingError
from emplite_training.files import bundle_folder
from emplite_training.recipe import TaggerSettings, UnlabelledSource

log = logging.getLogger(__name__)

Sentence = list[tuple[str, str]]

_ITERATIONS = 4
_WEIGHT_STEPS = 5
_CORPUS_REPEATS = 2
_STOCK_NAMES = {"(": "-LRB-", ")": "-RRB-"}


def packed_tagger(settings: TaggerSettings, data: Path, splits: Splits, cache: Cache) -> bytes:
    if settings.bundle:
        return stored_tagger(bundle_folder(data, settings.bundle))
    sentences = [tagged for text in splits.train if (tagged := corpus_tags(text))]
    if not sentences:
        raise TrainingError("the tagger needs labelled texts with a column of Penn Treebank tags")
    lines = []
    if settings.stock_tagger and settings.text:
        lines = gather(UnlabelledSource(path=settings.text, limit=settings.lines), data, splits)
    name = f"tagger-{digest(settings.model_dump(), sentences, lines)}.bin"
    return cache.get(name, partial(_train, settings, data, sentences, lines)).read_bytes()


def stored_tagger(folder: Path) -> bytes:
    """A bundle's tagger, packed as the current format wants it."""
    name = load_bundle(folder).manifest.tagger_file
    return pack_tagger(unpack_tagger((folder / name).read_bytes()))


def corpus_tags(text: LabelledText) -> Sentence:
    """The text's token keys with their tags; empty unless items and tokens match one for one."""
    tags = [row.tag for row in text.rows if row.tag in TAG_IDS]
    if not len(text.tokens) == len(text.rows) == len(tags):
        return []
    return list(zip(map(token_key, text.tokens), tags, strict=True))


def tag_accuracy(tagger: Tagger, texts: Sequence[LabelledText]) -> float | None:
    sentences = list(map(corpus_tags, texts))
    guesses = tagger.tag([[key for key, _ in sentence] for sentence in sentences])
    pairs = zip(chain(*guesses), chain(*sentences), strict=True)
    hits = [guess == tag for guess, (_, tag) in pairs]
    return sum(hits) / len(hits) if hits else None


def _train(
    settings: TaggerSettings,
    data: Path,
    sentences: list[Sentence],
    lines: Sequence[list[str]],
    path: Path,
) -> None:
    log.info("training the tagger")
    if settings.stock_tagger:
        stock_tagged = _tag_with_stock(data / settings.stock_tagger, lines)
        sentences = sentences * _CORPUS_REPEATS + stock_tagged
    random.seed(0)  # NLTK shuffles with the global generator
    random.shuffle(sentences)
    tagger = PerceptronTagger(load=False)
    tagger.tagdict = _fixed_tags(sentences, settings)
    tagger.train(sentences, nr_iter=_ITERATIONS)
    pruned = {
        feature: {
            tag: round(weight * _WEIGHT_STEPS)
            for tag, weight in by_tag.items()
            if abs(weight) >= settings.min_weight
        }
        for feature, by_tag in tagger.model.weights.items()
    }
    tagger.model.weights = {feature: by_tag for feature, by_tag in pruned.items() if by_tag}
    path.write_bytes(pack_tagger(tagger))


def _fixed_tags(sentences: Sequence[Sentence], settings: TaggerSettings) -> dict[str, str]:
    """Words that always get one tag, and so skip the perceptron.

    NLTK's own list takes only those seen 20 times.
    """
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for key, tag in sentence:
            counts[key][tag] += 1
    return {
        key: tags.most_common(1)[0][0]
        for key, tags in counts.items()
        if max(tags.values()) >= max(settings.sure_count, settings.sure_share * tags.total())
    }


def _tag_with_stock(folder: Path, lines: Sequence[list[str]]) -> list[Sentence]:
    names = PerceptronTagger(load=False).param_files()
    try:
        parts = [orjson.loads((folder / name).read_bytes()) for name in names]
    except (OSError, ValueError) as error:
        raise TrainingError(f"cannot read NLTK's stock tagger in {folder}: {error}") from error
    stock = PerceptronTagger.decode_json_obj(parts)
    return [
        [(token_key(token), _STOCK_NAMES.get(tag, tag)) for token, tag in stock.tag(tokens)]
        for tokens in tqdm(lines, desc="stock tagger", disable=None, leave=False)
        # The stock tagger calls nearly every capitalised word a name.
        if sum(token[0].isupper() for token in tokens[1:]) <= len(tokens) / 3
    ]
