"""Run a recipe's stages in order: data, tagger, writer, teachers, labels, network."""

import logging
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from emplite.model.features import Featurizer
from emplite.model.tagger import Tagger, unpack_tagger
from emplite_training.cache import Cache, digest
from emplite_training.data.augment import augmented
from emplite_training.data.corpus import LabelledText
from emplite_training.data.splits import Splits, load_splits, semeval_folder
from emplite_training.data.unlabelled import gather
from emplite_training.data.vocabulary import Vectors, choose_vocabulary, glove_table, read_glove
from emplite_training.evaluation import match
from emplite_training.recipe import Recipe
from emplite_training.student.dataset import Examples
from emplite_training.student.network import Network
from emplite_training.student.objectives import Objective
from emplite_training.student.tagger import packed_tagger
from emplite_training.student.trainer import Trainer, predict
from emplite_training.teacher.encoder import Encoder, Tokens, frozen_vectors
from emplite_training.teacher.imitations import original_texts, written_lines
from emplite_training.teacher.labelling import Labeller

log = logging.getLogger(__name__)


class Pipeline:
    def __init__(self, recipe: Recipe, data: Path, cache: Cache) -> None:
        self.recipe, self.data, self.cache = recipe, data, cache
        self.objective = Objective(recipe.objective)

    @cached_property
    def splits(self) -> Splits:
        return load_splits(self.data, self.recipe.data)

    @cached_property
    def packed_tagger(self) -> bytes:
        log.info("preparing the tagger")
        return packed_tagger(self.recipe.tagger, self.data, self.splits, self.cache)

    @cached_property
    def tagger(self) -> Tagger:
        return Tagger(unpack_tagger(self.packed_tagger))

    @cached_property
    def labeller(self) -> Labeller:
        return Labeller(self.recipe.teachers, self.splits, self.cache)

    @cached_property
    def unlabelled(self) -> list[list[list[str]]]:
        return [gather(source, self.data, self.splits) for source in self.recipe.data.unlabelled]

    @cached_property
    def imitations(self) -> list[list[str]]:
        lines = written_lines(self.recipe, self.splits, self.unlabelled, self.cache)
        return original_texts(lines, self.splits.reserved)

    @cached_property
    def vocabulary(self) -> list[str]:
        texts = [text.tokens for text in self.splits.train + self.splits.slides]
        texts += [tokens for source in self.unlabelled for tokens in source]
        return choose_vocabulary(texts, self.recipe.network.vocabulary_size, self._glove)

    @cached_property
    def network(self) -> Network:
        """The trained network."""
        recipe, examples = self.recipe, self.examples
        start = self._word_start()
        torch.manual_seed(recipe.fit.seed)
        vectors = examples.columns.get("vectors")
        words = len(self.vocabulary) if vectors is None else vectors.shape[1]
        network = Network(recipe.network, self.objective.outputs, words, start)
        key = digest(
            recipe.model_dump(include={"network", "objective", "augment", "fit"}),
            self.vocabulary,
            [examples.lengths, examples.repeats, *examples.columns.values(), start],
            [text.probabilities for text in self.splits.holdout],
        )
        checkpoint = self.cache.folder / f"network-{key}.checkpoint"

        def train(path: Path) -> None:
            holdout = self.splits.holdout
            encoded = self.encode([text.tokens for text in holdout])

            def held_out_score(candidate: Network) -> float:
                predicted = self._item_scores(candidate, holdout, encoded)
                return match.score([text.probabilities for text in holdout], predicted)

            torch.save(Trainer(recipe, network).fit(examples, held_out_score, checkpoint), path)

        weights = self.cache.get(f"network-{key}.pt", train)
        checkpoint.unlink(missing_ok=True)
        network.load_state_dict(torch.load(weights, weights_only=True))
        return network.cpu().eval()

    @cached_property
    def examples(self) -> Examples:
        """People's labels, then the teacher's."""
        recipe, data = self.recipe, self.recipe.data
        short = augmented(self.splits.train, recipe.augment, recipe.fit.seed)
        labelled = short + self.splits.slides
        texts: list[Tokens] = [text.tokens for text in labelled]
        repeats = [data.labelled_repeats] * len(short)
        repeats += [data.slide_repeats] * len(self.splits.slides)
        targets = [np.concatenate([t.token_probabilities for t in labelled], dtype=np.float32)]
        states = []
        if data.teacher_share or recipe.objective.state_weight:
            probabilities, hidden = self.labeller.label(texts)
            targets[0] += data.teacher_share * (probabilities - targets[0])
            states.append(hidden)
        sources = [
            (
                source.generator or " ".join([source.path or "", *source.kinds]),
                source.repeats,
                lines,
            )
            for source, lines in zip(data.unlabelled, self.unlabelled, strict=True)
        ]
        if self.imitations:
            sources.append(("imitations", 1, self.imitations))
        for title, times, lines in sources:
            log.info("labelling %s lines of %s", f"{len(lines):,}", title)
            probabilities, hidden = self.labeller.label(lines)
            texts += lines
            repeats += [times] * len(lines)
            targets.append(probabilities)
            states.append(hidden)
        examples = self.encode(texts)
        examples.repeats = np.array(repeats)
        examples.columns["targets"] = np.concatenate(targets)
        if recipe.objective.state_weight:
            examples.columns["states"] = np.concatenate(states)
        return examples

    def encode(self, texts: Sequence[Tokens]) -> Examples:
        examples = Examples.encode(texts, Featurizer(self.vocabulary), self.tagger)
        if encoder := self.recipe.network.encoder:
            examples.columns["vectors"] = frozen_vectors(encoder, texts, self.cache)
        return examples

    def predict(self, texts: Sequence[LabelledText]) -> list[list[float]]:
        """The trained network's score for each of the corpus's items."""
        return self._item_scores(self.network, texts, self.encode([t.tokens for t in texts]))

    def teacher_scores(self) -> dict[str, float]:
        if not self.recipe.teachers:
            return {}
        splits = self.splits
        parts = {"dev": splits.dev, "holdout": splits.holdout, "slides": splits.slides_holdout}
        scores = {}
        for name, texts in parts.items():
            if texts:
                by_text = self.labeller.probabilities([text.tokens for text in texts])
                predicted = [t.item_scores(row) for t, row in zip(texts, by_text, strict=True)]
                gold = [text.probabilities for text in texts]
                scores[f"teacher_{name}"] = round(match.score(gold, predicted), 4)
        return scores

    def data_files(self) -> dict[str, Path]:
        """The data files that the recipe reads, by file name."""
        data, folder = self.recipe.data, semeval_folder(self.data)
        named = [*data.labelled, *data.slides, data.glove, self.recipe.tagger.text]
        named += [source.path for source in data.unlabelled]
        paths = [folder / "train.txt", folder / "dev.txt", *(self.data / n for n in named if n)]
        return {f"{path.parent.name}/{path.name}": path for path in paths}

    def _item_scores(
        self, network: Network, texts: Sequence[LabelledText], encoded: Examples
    ) -> list[list[float]]:
        scores = predict(network, self.objective, encoded)
        return [text.item_scores(row) for text, row in zip(texts, scores, strict=True)]

    @property
    def _glove(self) -> Vectors:
        return read_glove(self.data / self.recipe.data.glove) if self.recipe.data.glove else {}

    def _word_start(self) -> Tensor | None:
        settings = self.recipe.network
        if settings.encoder or settings.word_start == "random":
            return None
        glove = [torch.from_numpy(glove_table(self.vocabulary, self._glove))] if self._glove else []
        if settings.word_start == "glove":
            return glove[0]
        own = Encoder(self.recipe.teachers[0].encoder).word_vectors(self.vocabulary)
        own -= own.mean(0)
        tables = [table / table.std() for table in (own, *glove)]
        # On slides long and rare words draw emphasis, and subword vectors hide both facts.
        lengths = torch.tensor([min(len(word), 14) for word in self.vocabulary])
        rarity = torch.arange(1, len(lengths) + 1).log()
        facts = torch.stack([lengths - 7, rarity - rarity.mean()], dim=1)
        return torch.cat([*tables, facts.repeat(1, 4)], dim=1)
