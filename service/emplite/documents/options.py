"""Check the options of a document, alike for the library, the command line and HTTP."""

import re
from collections.abc import Mapping
from typing import Self

from pydantic import Field, ValidationError, field_validator, model_validator

from emplite.documents.catalog import DOCUMENT_TYPES
from emplite.documents.subtitles.options import CAPTION_SOURCES, CaptionOptions
from emplite.errors import InputError
from emplite.options import OPTION_NAMES, Format, Options, field_name, parse_options
from emplite.text.decoding import codec_for

# A document has no offsets to report, and escaping would change more than the marks.
_NOT_FOR_DOCUMENTS = ("offsets", "escape")
_ONLY_FOR = {
    "column": ("csv",),
    "format": ("csv", "text"),
    "markers": tuple(name for name, info in DOCUMENT_TYPES.items() if not info.is_package),
    **dict.fromkeys(CaptionOptions.model_fields.keys() - {"type"}, CAPTION_SOURCES),
}
_NUMBERS = re.compile(r" *(\d{1,9})(?: *- *(\d{1,9}))? *")


class DocumentOptions(Options, CaptionOptions):
    column: tuple[str, ...] = Field(
        default=(), max_length=100, description="The header of each CSV column to mark."
    )
    format: Format | None = Field(
        default=None, description="The marks in CSV or plain text. Default: markdown."
    )
    color: str | None = Field(
        default=None, description="A colour such as #FFD166, added where the format has colours."
    )
    encoding: str | None = Field(
        default=None, description="Of a text file with no byte order mark. Default: UTF-8."
    )
    skip: str | None = Field(
        default=None,
        description="The numbers of listed marks to leave out, such as 3,7-9. The others stay as "
        "they are.",
    )

    def skipped(self) -> list[range]:
        """The numbers of `skip`, in order."""
        return _ranges(self.skip or "")

    @field_validator("skip", mode="before")
    @classmethod
    def _numbers(cls, value: object) -> object:
        value = ",".join(map(str, value)) if isinstance(value, list | tuple | set) else str(value)
        _ranges(value)
        return value

    @field_validator("column", mode="before")
    @classmethod
    def _one_or_several(cls, value: object) -> object:
        return [value] if isinstance(value, str) else value

    @field_validator("color")
    @classmethod
    def _six_digits(cls, color: str) -> str:
        digits = color.removeprefix("#").upper()
        if not re.fullmatch("(?:[0-9A-F]{3}){1,2}", digits):
            raise ValueError("must be a hexadecimal colour such as #FFD166")
        return "#" + (digits if len(digits) == 6 else "".join(2 * digit for digit in digits))

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str) -> str:
        if not codec_for(encoding):
            raise ValueError("must name a text encoding, such as windows-1252")
        return encoding

    @model_validator(mode="after")
    def _fit_the_type(self) -> Self:
        for name, only_for in _ONLY_FOR.items():
            if getattr(self, name) and self.type not in only_for:
                raise ValueError(f"`{name}` is only for the types {', '.join(only_for)}")
        if self.type == "csv" and not (self.column and all(map(str.strip, self.column))):
            raise ValueError("a CSV file needs `column`: the header of the column to mark")
        if self.markers and self.color:
            raise ValueError("give `color` or `markers`, not both")
        return self


def applies_to(option: str, type: str) -> bool:
    return type in _ONLY_FOR.get(option, DOCUMENT_TYPES)


def _ranges(numbers: str) -> list[range]:
    found = []
    for part in filter(None, numbers.split(",")):
        match = _NUMBERS.fullmatch(part)
        if not match or not 0 < int(match[1]) <= int(match[2] or match[1]):
            raise ValueError("must be numbers from 1, or ranges of them, such as 3,7-9")
        found.append(range(int(match[1]), int(match[2] or match[1]) + 1))
    return sorted(found, key=lambda numbers: numbers.start)


def parse_document_options(values: Mapping[str, object]) -> DocumentOptions:
    """None stands for an option's default."""
    known = [name for name in DocumentOptions.model_fields if name not in _NOT_FOR_DOCUMENTS]
    given = {name: value for name, value in values.items() if value is not None}
    for name in given:
        if name not in known:
            raise InputError(
                f"unknown field {field_name(name)}; the options are {', '.join(known)}"
            )
    shared = parse_options({name: given[name] for name in OPTION_NAMES & given.keys()})
    try:
        return DocumentOptions.model_validate(given | shared.model_dump(exclude_unset=True))
    except ValidationError as error:
        problem = error.errors(include_input=False)[0]
        prefix = f"`{problem['loc'][0]}`: " if problem["loc"] else ""
        raise InputError(prefix + problem["msg"].removeprefix("Value error, ")) from None
