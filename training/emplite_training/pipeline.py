"""A recipe's stages, in order. Each runs when its result is first asked for."""

from collections import Counter
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path

from torch import Tensor

from emplite_training.cache import Cache
from emplite_training.data.model_labelled import lines_by_kind
from emplite_training.data.splits import Splits, load_splits
from emplite_training.data.unlabelled import Source, gather_sources
from emplite_training.data.vocabulary import Vectors, choose_vocabulary, read_glove
from emplite_training.distillation import marked_examples, people_examples, teacher_examples
from emplite_training.export.stored import load_network
from emplite_training.files import bundle_folder, matching_files
from emplite_training.recipe import Recipe
from emplite_training.student.dataset import Examples
from emplite_training.student.encoding import TextEncoder
from emplite_training.student.fitting import fitted_network
from emplite_training.student.labelled_files import LabelledFiles
from emplite_training.student.network import Network
from emplite_training.student.objectives import Objective
from emplite_training.student.tagger import packed_tagger
from emplite_training.student.validation import Validation
from emplite_training.student.warm_start import StoredNetwork
from emplite_training.student.word_vectors import encoder_start, glove_start
from emplite_training.teacher.encoder import Encoder, frozen_vectors
from emplite_training.teacher.imitations import written_sources
from emplite_training.teacher.labelling import Labeller

_MARKED_WORD_WEIGHT = 3  # marked lines are few, but most like what users send
_CLOSING_SHARE = 0.05  # of the models' other labels, so that a closing epoch forgets nothing


class Pipeline:
    def __init__(self, recipe: Recipe, data: Path, cache: Cache) -> None:
        self.recipe, self.data, self.cache = recipe, data, cache
        self.objective = Objective(recipe.objective)

    @cached_property
    def splits(self) -> Splits:
        return load_splits(self.data, self.recipe.data)

    @cached_property
    def packed_tagger(self) -> bytes:
        return packed_tagger(self.recipe.tagger, self.data, self.splits, self.cache)

    @cached_property
    def sources(self) -> list[Source]:
        """The lines for the teachers: those of files and generators, then the writer's."""
        gathered = gather_sources(self.recipe.data, self.data, self.splits)
        return gathered + written_sources(self.recipe, self.splits, gathered, self.cache)

    @cached_property
    def labeller(self) -> Labeller:
        return Labeller(self.recipe.teachers, self.splits, self.cache)

    @cached_property
    def labelled_files(self) -> LabelledFiles:
        paths = matching_files(self.data, self.recipe.data.model_labelled)
        return LabelledFiles(paths, self.splits.reserved, self.cache)

    @cached_property
    def glove(self) -> Vectors:
        return read_glove(self.data / self.recipe.data.glove) if self.recipe.data.glove else {}

    @cached_property
    def earlier(self) -> StoredNetwork | None:
        name = self.recipe.fit.start_from
        return load_network(bundle_folder(self.data, name)) if name else None

    @cached_property
    def vocabulary(self) -> list[str]:
        splits = self.splits
        texts = chain(
            (text.tokens for text in splits.train + splits.slides),
            (text.tokens for text in splits.marked * _MARKED_WORD_WEIGHT),
            *(source.texts for source in self.sources if source.has_new_words),
        )
        counts = Counter(chain.from_iterable(texts)) + self.labelled_files.token_counts
        known = self.earlier.vocabulary if self.earlier else []
        return choose_vocabulary(counts, self.recipe.network.vocabulary_size, self.glove, known)

    @cached_property
    def encoder(self) -> TextEncoder:
        name = self.recipe.network.encoder
        vectors = partial(frozen_vectors, name, store=self.cache) if name else None
        return TextEncoder(self.vocabulary, self.packed_tagger, vectors=vectors)

    def examples(self, epoch: int) -> Examples:
        """What that epoch sees. The first is 1."""
        recipe, data, fit, encoder = self.recipe, self.recipe.data, self.recipe.fit, self.encoder
        is_final = epoch > fit.epochs - (fit.final_epochs or fit.epochs)
        share = _CLOSING_SHARE if data.closing_marked and epoch == fit.epochs else 1
        sources = [source for source in self.sources if is_final or not source.editor_share]
        has_own_repeats = is_final and fit.final_epochs and data.final_kind_repeats
        kind_repeats = data.final_kind_repeats if has_own_repeats else data.kind_repeats
        taught = chain(
            teacher_examples(recipe, sources, self.labeller, encoder),
            self.labelled_files.examples(encoder, kind_repeats),
        )
        parts = [people_examples(recipe, self.splits, self.labeller, encoder)]
        parts += [replace(part, repeats=part.repeats * share) for part in taught]
        if is_final and (texts := self.splits.marked):
            parts.append(marked := marked_examples(recipe, texts, self.labeller, encoder))
            marked.repeats *= [1 if text.file in data.closing_marked else share for text in texts]
        return Examples.concatenate(parts)

    @cached_property
    def validation(self) -> Validation:
        name = self.recipe.data.model_labelled_holdout
        teacher_labels = lines_by_kind(self.data / name) if name else {}
        return Validation(self.objective, self.encoder, self.splits, teacher_labels)

    @cached_property
    def word_start(self) -> Tensor | None:
        settings = self.recipe.network
        if settings.encoder or settings.word_start == "random":
            return None
        if settings.word_start == "glove":
            return glove_start(self.vocabulary, self.glove)
        encoder = Encoder(settings.word_encoder or self.recipe.teachers[0].encoder)
        return encoder_start(self.vocabulary, encoder.word_vectors(self.vocabulary), self.glove)

    @cached_property
    def network(self) -> Network:
        """The trained network."""
        return fitted_network(
            self.recipe,
            earlier=self.earlier,
            vocabulary=self.vocabulary,
            word_start=self.word_start,
            validation=self.validation,
            examples=self.examples,
            cache=self.cache,
        )
