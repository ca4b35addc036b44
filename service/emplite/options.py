"""Check a caller's text and options, alike for the library, the command line and HTTP."""

import re
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from emplite.errors import InputError
from emplite.results import Notice

MAX_TEXT_CHARS = 10_000
MAX_TERMS = 1000
MAX_TERM_CHARS = 200
_MAX_MARKER_CHARS = 200
_MAX_NAME_CHARS = 32
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")

Format = Literal["markdown", "html", "ssml", "ssml_document", "whatsapp", "slack"]
Escape = Literal["html", "xml", "none"]
Unit = Literal["word", "phrase"]
Kind = Literal["figures", "names"]
OffsetUnit = Literal["codepoint", "utf16", "utf8"]


def _whole_number(value: object) -> object:
    """Let 2.0 and NumPy's integers pass as an int, but not True or "2"."""
    if isinstance(value, Real) and not isinstance(value, int) and value % 1 == 0:
        return int(float(value))
    return value


_Count = Annotated[int, Field(ge=1, strict=True), BeforeValidator(_whole_number)]
_Probability = Annotated[float, Field(ge=0, le=1, strict=True, allow_inf_nan=False)]
_Marker = Annotated[str, Field(max_length=_MAX_MARKER_CHARS, strict=True)]
_Share = Annotated[float, Field(gt=0, le=1, strict=True, allow_inf_nan=False)]
_Term = Annotated[str, Field(max_length=MAX_TERM_CHARS, pattern=r"\S", strict=True)]
_Terms = Annotated[tuple[_Term, ...], Field(max_length=MAX_TERMS, fail_fast=True)]

_TERMS_RULE = (
    f"must be a list of at most {MAX_TERMS:,} valid strings, none of them blank or over "
    f"{MAX_TERM_CHARS} characters"
)
# Pydantic's own messages for these speak of tuples and patterns.
_RULES = {
    "markers": f"must be two valid strings of at most {_MAX_MARKER_CHARS} characters",
    "prefer": "must be a list out of `figures` and `names`",
    **dict.fromkeys(("always", "never", "keep_together"), _TERMS_RULE),
}


class SelectionOptions(BaseModel):
    """What to select. No option changes a word's probability."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    unit: Unit | None = Field(
        default=None,
        description="What is selected. Default: phrases; but `top_m` and `threshold` choose "
        "words, which are then shown whole, with their name, figure or negation.",
    )
    top_m: _Count | None = Field(
        default=None,
        description="Select this many words, or with the unit `phrase` this many separate spans.",
    )
    threshold: _Probability | None = Field(
        default=None, description="Select only words or phrases with at least this probability."
    )
    density: _Share | None = Field(
        default=None,
        description="In place of `top_m`: select about this share of the words, spread over the "
        "text. Default: the likely phrases, up to a quarter of each sentence.",
    )
    always: _Terms = Field(default=(), description="Words or phrases that are always selected.")
    never: _Terms = Field(
        default=(), description="Words or phrases that are never selected. It wins over `always`."
    )
    keep_together: _Terms = Field(
        default=(), description="Phrases that are selected whole or not at all."
    )
    prefer: Annotated[tuple[Kind, ...], Field(max_length=MAX_TERMS, fail_fast=True)] = Field(
        default=(), description="Kinds of phrase that go before the others."
    )

    @model_validator(mode="after")
    def _one_amount(self) -> Self:
        if self.top_m and self.density:
            raise ValueError("give `top_m` or `density`, not both")
        return self

    @property
    def selects_phrases(self) -> bool:
        if self.unit is None:
            return self.top_m is None and self.threshold is None
        return self.unit == "phrase"


class Options(SelectionOptions):
    """What to select in a text, and how to mark it up."""

    format: Format | None = Field(default=None, description="Add `formatted` in this markup.")
    markers: tuple[_Marker, _Marker] | None = Field(
        default=None, description="In place of `format`: your own opening and closing marker."
    )
    escape: Escape | None = Field(
        default=None,
        description="With `markers`: how to escape the text. Default: `xml` if the markers are "
        "tags, else `none`.",
    )
    offsets: OffsetUnit = Field(default="codepoint", description="The unit of `start` and `end`.")

    @model_validator(mode="after")
    def _options_agree(self) -> Self:
        if self.format and self.markers:
            raise ValueError("give `format` or `markers`, not both")
        if self.escape and not self.markers:
            raise ValueError("`escape` goes with `markers`; a `format` escapes by itself")
        return self

    @property
    def escaping(self) -> Escape:
        """`escape`, or its default."""
        return self.escape or ("xml" if _TAG.search("".join(self.markers or ())) else "none")


class Query(NamedTuple):
    text: str
    items: Sequence[str] | None
    """The text as the caller split it, if they did."""
    options: Options
    warnings: Sequence[Notice] = ()
    """What was noticed on the way here. The result carries them."""


_DEFAULT_OPTIONS = Options()
OPTION_NAMES = frozenset(Options.model_fields)


def parse_options(values: Mapping[str, object]) -> Options:
    """None stands for an option's default."""
    for name in values:
        if name not in OPTION_NAMES:
            known = ", ".join(Options.model_fields)
            raise InputError(f"unknown field {field_name(name)}; the options are {known}")
    given = {name: value for name, value in values.items() if value is not None}
    try:
        return Options.model_validate(given) if given else _DEFAULT_OPTIONS
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
        raise explain(str(problem["loc"][0]) if problem["loc"] else None, problem["msg"]) from None


def explain(name: str | None, message: str) -> InputError:
    """Pydantic's message about a field, or about no single one, in the caller's terms."""
    message = message.removeprefix("Value error, ")
    return InputError(f"`{name}`: {_RULES.get(name, message)}" if name else message)


def make_query(text: object, words: object, options: Options, max_chars: int) -> Query:
    if (text is None) == (words is None):
        raise InputError("give exactly one of `text` and `words`")
    if words is None:
        return text_query(text, options, max_chars)
    if not isinstance(words, list | tuple):
        raise InputError("`words` must be a list of strings")
    try:
        joined = " ".join(words)
    except TypeError:
        raise InputError("every item of `words` must be a string") from None
    return text_query(joined, options, max_chars)._replace(items=words)


def text_query(text: object, options: Options, max_chars: int) -> Query:
    if not isinstance(text, str):
        raise InputError("a text must be a string")
    if len(text) > max_chars:
        raise InputError(
            f"the text has {len(text):,} characters; the limit is {max_chars:,}", "text_too_long"
        )
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError as error:
            raise InputError(
                f"the text has a lone surrogate at position {error.start}; "
                "was an emoji cut in half?"
            ) from None
    return Query(text, None, options)


def text_queries(
    texts: Iterable[object], options: Options, max_chars: int
) -> list[Query | InputError]:
    """Each text as a query, or what is wrong with it."""
    checked: list[Query | InputError] = []
    for text in texts:
        try:
            checked.append(text_query(text, options, max_chars))
        except InputError as error:
            checked.append(error)
    return checked


def field_name(name: str) -> str:
    """A name that the caller sent, made short and printable enough for an error message."""
    shown = "".join(c if c.isprintable() else "?" for c in name[:_MAX_NAME_CHARS])
    return f"`{shown}{'…' if len(name) > _MAX_NAME_CHARS else ''}`"
