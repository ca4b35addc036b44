"""Every training setting, read from a TOML recipe. Data paths are relative to the data folder."""

import tomllib
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from emplite.model.bundle import MANIFEST_FILE, Manifest
from emplite_training.errors import TrainingError
from emplite_training.files import numbered_lines

RECIPES = Path(str(files("emplite_training") / "recipes"))
BUILT_IN_RECIPES = ("shipped", "full", "distilled", "paper")

Share = Annotated[float, Field(ge=0, le=1)]


class _Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class UnlabelledSource(_Settings):
    """Lines for the teacher to label: those of a file, or generated ones."""

    path: str | None = None
    kinds: list[str] = []
    """Keep only these values of a table's `kind` column."""
    generator: Literal["patterns", "swaps", "splices"] | None = None
    limit: PositiveInt | None = None
    repeats: PositiveInt = 1
    imitations: NonNegativeInt = 0
    """How many more lines like these the writer adds."""

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if (self.path is None) == (self.generator is None):
            raise ValueError("give either path or generator")
        if self.generator and not self.limit:
            raise ValueError("a generator needs a limit")
        return self


class DataSettings(_Settings):
    holdout_share: float = Field(default=0.1, gt=0, lt=1)
    labelled: list[str] = []
    slides: list[str] = []
    unlabelled: list[UnlabelledSource] = []
    model_labelled: list[str] = []
    """Files that `emplite-train label` wrote, here or on another machine. `*` matches several."""
    kind_repeats: dict[str, NonNegativeFloat] = {}
    """How often in an epoch those files' lines of a kind are seen, if not once.

    A fraction is allowed, and the kind "*" stands for all that are not named.
    """
    final_kind_repeats: dict[str, NonNegativeFloat] = {}
    """The same for the last `fit.final_epochs`, whose texts the network follows most closely."""
    model_labelled_holdout: str | None = None
    """Teachers' labels for held-out texts, in the same format, to report the RMSE against."""
    glove: str | None = None
    labelled_repeats: PositiveInt = 1
    slide_repeats: PositiveInt = 1
    teacher_share: Share = 0
    """On texts that people labelled, the teacher's part of the target."""
    imitations: NonNegativeInt = 0
    """How many lines like the labelled short texts the writer adds, for the teacher to label."""


class WriterSettings(_Settings):
    """The language model that writes the `imitations`."""

    model: str = "openai-community/gpt2"
    epochs: PositiveInt = 2
    learning_rate: PositiveFloat = 3e-4
    batch_tokens: PositiveInt = 8192
    labelled_repeats: PositiveInt = 2
    temperature: PositiveFloat = 0.9


class TaggerSettings(_Settings):
    bundle: str | None = None
    """Take the tagger of this bundle, and train none."""
    stock_tagger: str | None = None
    text: str | None = None
    """Plain lines that the stock tagger tags, to widen the training data."""
    lines: PositiveInt = 20_000
    iterations: PositiveInt = 4
    min_weight: NonNegativeFloat = 0.4
    sure_count: PositiveInt = 5
    sure_share: Share = 1
    """A word that has one tag this often, and this share of the time, always gets it: faster."""


class TeacherSettings(_Settings):
    encoder: str = "FacebookAI/roberta-base"
    seeds: list[int] = Field(default=[1], min_length=1)
    epochs: PositiveInt = 4
    learning_rate: PositiveFloat = 8e-5
    layer_decay: PositiveFloat = 0.92
    frozen_layers: NonNegativeInt = 2
    batch_tokens: PositiveInt = 448
    ranking_weight: NonNegativeFloat = 0
    join_weight: NonNegativeFloat = 0
    """Weight of the loss on joins. At 0 the teacher labels none."""
    low_precision: bool = True
    """Use bfloat16 if the processor has instructions for it."""


class NetworkSettings(_Settings):
    """The defaults are the EmpLite paper's network. A size of 0 leaves that part out."""

    encoder: str | None = None
    """A frozen pretrained encoder whose vectors stand in for the word embedding."""
    vocabulary_size: PositiveInt | None = None
    word_size: PositiveInt = 50
    word_start: Literal["random", "glove", "teacher"] = "glove"
    word_encoder: str | None = None
    """Whose input vectors `word_start = "teacher"` takes, if not those of the first teacher."""
    freeze_words: bool = False
    characters: Literal["none", "cnn", "lstm"] = "cnn"
    character_size: PositiveInt = 16
    character_widths: list[Literal[1, 3, 5, 7]] = Field(default=[3, 5], min_length=1)
    character_filters: PositiveInt = 16
    case_size: NonNegativeInt = 4
    repeat_size: NonNegativeInt = 0
    """An embedding of whether the word, or one like it, stands earlier or later in the text."""
    lstm_size: PositiveInt = 16
    lstm_layers: PositiveInt = 1
    self_attention_size: int = Field(default=0, ge=0, multiple_of=2)
    """Token-to-token attention before the last BiLSTM layer, in two heads."""
    tag_size: NonNegativeInt = 16
    attention: bool = True
    dense_size: NonNegativeInt = 12
    join_size: NonNegativeInt = 0
    """Units of the second output, which says whether neighbouring tokens belong together."""
    dropout: float = Field(default=0.2, ge=0, lt=1)
    recurrent_dropout: float = Field(default=0.2, ge=0, lt=1)


class ObjectiveSettings(_Settings):
    labels: Literal["probability", "binary", "rank", "bins"] = "probability"
    threshold: float = Field(default=0.4, gt=0, lt=1)
    """Where binary labels, and two probability bins, are cut."""
    classes: list[Literal[2, 3, 4, 5]] = Field(default=[3], min_length=1)
    """One softmax head for each entry, with that many ordinal classes; their mean is the output."""
    ordinal_weight: NonNegativeFloat = 0
    """Weight of rank classes as a second head beside probabilities; it is not exported."""
    ranking_weight: NonNegativeFloat = 0
    join_weight: NonNegativeFloat = 0.5
    """Weight of the loss on joins, if the network has that output."""
    state_weight: NonNegativeFloat = 0
    """Weight of matching the first teacher's hidden states."""


class AugmentSettings(_Settings):
    """The first four add altered copies of that share of the texts; the rest alter batches."""

    remove_one: Share = 0
    remove_many: Share = 0
    upper_one: Share = 0
    reverse: Share = 0
    hide_case: Share = 0
    hide_tags: Share = 0
    hide_words: Share = 0
    strip_punctuation: Share = 0


class FitSettings(_Settings):
    seed: int = Field(default=1, ge=0)
    start_from: str | None = None
    """A bundle whose weights training starts from. Layers that both have must be as large."""
    epochs: PositiveInt = 30
    patience: PositiveInt | None = 4
    """Stop after this many epochs with no better held-out score. Unused with `decay`."""
    batch_texts: PositiveInt = 32
    batch_tokens: PositiveInt | None = None
    """In place of `batch_texts`: batches of equally long texts, which need no padding."""
    batches_per_step: PositiveInt = 1
    """More than one lets a step see texts of several lengths."""
    optimizer: Literal["adam", "muon", "rmsprop"] = "adam"
    learning_rate: PositiveFloat = 2e-3
    word_rate: PositiveFloat = 1
    """The word table's share of the learning rate. Less keeps rare words from learning noise."""
    weight_decay: NonNegativeFloat = 0
    decay: bool = False
    """Lower the rate to zero over all epochs, and keep the last weights."""
    steady_epochs: NonNegativeInt = 0
    """With `decay`, how many epochs run at the full rate before it starts to fall."""
    final_epochs: NonNegativeInt = 0
    """How many epochs at the end use `data.final_kind_repeats`."""
    average: float = Field(default=0, ge=0, lt=1)
    """Decay of a moving average of the weights, which is then what is scored and kept."""
    bfloat16: bool = False
    """Has no effect on a GPU, or on a CPU that lacks instructions for it."""


class Recipe(_Settings):
    name: str = Field(default="emplite-custom", pattern=r"^[\w.-]{1,64}$")
    card_notes: str | None = None
    """A Markdown file, beside the recipe, that is added to the model card."""
    data: DataSettings = DataSettings()
    tagger: TaggerSettings = TaggerSettings()
    writer: WriterSettings = WriterSettings()
    teachers: list[TeacherSettings] = []
    network: NetworkSettings = NetworkSettings()
    objective: ObjectiveSettings = ObjectiveSettings()
    augment: AugmentSettings = AugmentSettings()
    fit: FitSettings = FitSettings()

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        needs_teacher = {
            "data.unlabelled": self.data.unlabelled,
            "data.imitations": self.data.imitations,
            "data.teacher_share": self.data.teacher_share,
            "objective.state_weight": self.objective.state_weight,
            "network.word_start": self.network.word_start == "teacher"
            and not self.network.word_encoder,
        }
        for name, wanted in needs_teacher.items():
            if wanted and not self.teachers:
                raise ValueError(f"{name} needs at least one [[teachers]] table")
        if self.network.word_start == "glove" and not (self.data.glove or self.network.encoder):
            raise ValueError('name a file in data.glove, or set network.word_start = "random"')
        if self.objective.state_weight and self.data.model_labelled:
            raise ValueError("objective.state_weight needs states, which data.model_labelled lacks")
        return self

    def changed(self, changes: Mapping[str, Any]) -> "Recipe":
        """A copy with settings such as {"fit.seed": 2} replaced."""
        return _validated(self.model_dump(), changes, "the recipe")


def recipe_path(name: str) -> Path:
    """A built-in recipe by name, or else the user's file."""
    return RECIPES / f"{name}.toml" if name in BUILT_IN_RECIPES else Path(name)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads("\n".join(line for _, line in numbered_lines(path)))
    except tomllib.TOMLDecodeError as error:
        raise TrainingError(f"{path}: {error}") from error


def load_recipe(name: str, assignments: Sequence[str] = ()) -> Recipe:
    path = recipe_path(name)
    return _validated(read_toml(path), parse_assignments(assignments), str(path))


def stored_recipe(manifest: Manifest, folder: Path) -> Recipe:
    """The recipe that made the bundle in `folder`."""
    if "recipe" not in manifest.training:
        raise TrainingError(f"{folder / MANIFEST_FILE} does not say how its model was trained")
    return _validated(manifest.training["recipe"], {}, str(folder / MANIFEST_FILE))


def parse_assignments(assignments: Sequence[str]) -> dict[str, Any]:
    """Values are TOML, as in `fit.epochs=3`, or a bare string; an empty one unsets the setting."""
    changes = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise TrainingError(f"expected SETTING=VALUE, such as fit.epochs=3, not {assignment!r}")
        try:
            changes[key.strip()] = tomllib.loads(f"value = {value}")["value"]
        except tomllib.TOMLDecodeError:
            changes[key.strip()] = value or None
    return changes


def _validated(values: dict[str, Any], changes: Mapping[str, Any], origin: str) -> Recipe:
    for key, value in changes.items():
        *tables, name = key.split(".")
        target: Any = values
        try:
            for table in tables:
                is_list = isinstance(target, list)
                target = target[int(table)] if is_list else target.setdefault(table, {})
            target[name] = value
        except (AttributeError, IndexError, TypeError, ValueError):
            raise TrainingError(f"{origin} has no setting {key}") from None
    try:
        return Recipe.model_validate(values)
    except ValidationError as error:
        problems = [f"{'.'.join(map(str, e['loc']))} {e['msg']}".strip() for e in error.errors()]
        raise TrainingError(f"{origin}: {'; '.join(problems)}") from error
