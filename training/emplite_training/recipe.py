"""Every training setting, read from a TOML recipe. Data paths are relative to the data folder."""

import logging
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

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

from emplite_training.errors import TrainingError

log = logging.getLogger(__name__)

Share = Annotated[float, Field(ge=0, le=1)]


class _Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)
    retired: ClassVar[dict[str, object]] = {}
    """Settings that stored recipes may still hold, each with the value that now always applies."""

    @model_validator(mode="before")
    @classmethod
    def _without_retired(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        for name, value in cls.retired.items():
            if values.get(name, value) != value:
                log.warning("the recipe's %s is no longer a setting; training uses %s", name, value)
        return {name: value for name, value in values.items() if name not in cls.retired}


class UnlabelledSource(_Settings):
    """Lines for the teacher to label: a file's, generated ones, or `data.model_labelled` again."""

    path: str | None = None
    relabel: bool = False
    kinds: list[str] = []
    """Keep only these values of a table's `kind` column."""
    generator: Literal["patterns", "swaps", "splices"] | None = None
    """With an `editor_share`, splices are of the marked lines, and not of the readers' texts."""
    limit: PositiveInt | None = None
    repeats: PositiveInt = 1
    imitations: NonNegativeInt = 0
    """How many more lines like these the writer adds."""
    editor_share: Share = 0
    """How much of the label is the teachers' editor head. The rest is their readers' head."""

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if sum(map(bool, (self.path, self.generator, self.relabel))) != 1:
            raise ValueError("give either path or generator, or relabel = true")
        if self.generator and not self.limit:
            raise ValueError("a generator needs a limit")
        return self


class DataSettings(_Settings):
    holdout_share: float = Field(default=0.1, gt=0, lt=1)
    labelled: list[str] = []
    slides: list[str] = []
    marked: list[str] = []
    """Files with an editor's marks. "built-in" stands for the project's own."""
    marked_repeats: dict[str, NonNegativeFloat] = {}
    """How often in an epoch a marked line of a kind is seen, as in `kind_repeats`."""
    closing_marked: list[str] = []
    """The names of those files whose marks are best. With any, the last epoch is mostly theirs."""
    marked_teacher_share: Share = 0
    """On marked lines, the teacher's part of the target. It tells a toss-up from a sure choice."""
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

    retired: ClassVar = {"labelled_repeats": 2}

    model: str = "openai-community/gpt2"
    epochs: PositiveInt = 2
    learning_rate: PositiveFloat = 3e-4
    batch_tokens: PositiveInt = 8192
    temperature: PositiveFloat = 0.9


class TaggerSettings(_Settings):
    retired: ClassVar = {"iterations": 4}

    bundle: str | None = None
    """Take the tagger of this bundle, and train none. "built-in" is the shipped one."""
    stock_tagger: str | None = None
    text: str | None = None
    """Plain lines that the stock tagger tags, to widen the training data."""
    lines: PositiveInt = 20_000
    min_weight: NonNegativeFloat = 0.4
    sure_count: PositiveInt = 5
    sure_share: Share = 1
    """A word that has one tag this often, and this share of the time, always gets it: faster."""


class TeacherSettings(_Settings):
    retired: ClassVar = {"low_precision": True}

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
    slides: bool = True
    """Learn from `data.slides` too."""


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
    editor_head: bool = False
    """A head for the editor's taste beside the readers', and a gate that blends them by text."""
    gate_bias: float = 0
    """In use, it is added to the gate's logit. Below 0, a text in doubt leans to the readers."""
    dropout: float = Field(default=0.2, ge=0, lt=1)
    recurrent_dropout: float = Field(default=0.2, ge=0, lt=1)


class ObjectiveSettings(_Settings):
    retired: ClassVar = {"ordinal_weight": 0}

    labels: Literal["probability", "binary", "rank", "bins"] = "probability"
    threshold: float = Field(default=0.4, gt=0, lt=1)
    """Where binary labels, and two probability bins, are cut."""
    classes: list[Literal[2, 3, 4, 5]] = Field(default=[3], min_length=1)
    """One softmax head for each entry, with that many ordinal classes; their mean is the output."""
    ranking_weight: NonNegativeFloat = 0
    join_weight: NonNegativeFloat = 0.5
    """Weight of the loss on joins, if the network has that output."""
    gate_weight: NonNegativeFloat = 0
    """Weight of teaching the gate each line's `editor_share`, which then blends the heads too."""
    state_weight: NonNegativeFloat = 0
    """Weight of matching the first teacher's hidden states, on the lines that it labels."""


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
    """A bundle, or "built-in", to start from. Shared layers must be as large."""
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
    """How many epochs at the end use `data.final_kind_repeats`.

    If there are any, only they see the editor's marks, and lines with an `editor_share`.
    """
    final_dropout: float | None = Field(default=None, ge=0, lt=1)
    """In place of `network.dropout` in those epochs, which go over few lines many times."""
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
            "data.marked_teacher_share": self.data.marked_teacher_share,
            "objective.state_weight": self.objective.state_weight,
            "network.word_start": self.network.word_start == "teacher"
            and not self.network.word_encoder,
        }
        for name, wanted in needs_teacher.items():
            if wanted and not self.teachers:
                raise ValueError(f"{name} needs at least one [[teachers]] table")
        if any(source.relabel for source in self.data.unlabelled) and not self.data.model_labelled:
            raise ValueError("relabel needs files in data.model_labelled")
        if any(source.editor_share for source in self.data.unlabelled) and not self.data.marked:
            raise ValueError("editor_share needs files in data.marked")
        if self.network.word_start == "glove" and not (self.data.glove or self.network.encoder):
            raise ValueError('name a file in data.glove, or set network.word_start = "random"')
        return self

    def changed(self, changes: Mapping[str, Any]) -> "Recipe":
        """A copy with settings such as {"fit.seed": 2} replaced."""
        return validated_recipe(self.model_dump(), changes, "the recipe")


def validated_recipe(values: dict[str, Any], changes: Mapping[str, Any], origin: str) -> Recipe:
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
