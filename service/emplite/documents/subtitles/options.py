"""The options that only subtitles and transcripts take."""

from typing import Literal, Self

from pydantic import BaseModel, Field, field_validator, model_validator

from emplite.documents.catalog import CaptionType, DocumentType

CAPTION_SOURCES = ("srt", "vtt", "ass", "whisper")
Look = Literal["plain", "outline", "box"]
Position = Literal["top", "middle", "bottom"]
_ONLY_FOR_ASS = ("look", "font", "font_size", "position")


class CaptionOptions(BaseModel):
    type: DocumentType = Field(description="What kind of file it is.")
    to: CaptionType | None = Field(
        default=None,
        description="The type of captions to write. Default: the input's, or srt for a transcript.",
    )
    cue_words: int | None = Field(
        default=None,
        ge=1,
        le=20,
        strict=True,
        description="Cut speech into short cues of this many words, as for vertical video.",
    )
    every_cue: bool = Field(
        default=False, description="Give each cue that has a word worth marking its best phrase."
    )
    karaoke: bool = Field(
        default=False, description="Show which word is being spoken, in ASS or WebVTT."
    )
    look: Look | None = Field(
        default=None, description="Of ASS. Default: `outline` with `cue_words`, or else `plain`."
    )
    font: str | None = Field(default=None, max_length=100, description="Of ASS. Default: Arial.")
    font_size: int | None = Field(
        default=None,
        ge=8,
        le=400,
        strict=True,
        description="Of ASS, in pixels of a frame whose shorter side has 1,080.",
    )
    position: Position | None = Field(default=None, description="Of ASS. Default: bottom.")
    uppercase: bool = Field(default=False, description="Write captions in capitals.")

    @property
    def output_type(self) -> DocumentType:
        return self.to or ("srt" if self.type == "whisper" else self.type)

    @property
    def writes_new_captions(self) -> bool:
        """Whether the result is a new file, and not the input with marks added."""
        changes = ("cue_words", "karaoke", "uppercase", *_ONLY_FOR_ASS)
        return self.output_type != self.type or any(getattr(self, name) for name in changes)

    @property
    def chosen_look(self) -> Look:
        return self.look or ("outline" if self.cue_words and self.output_type == "ass" else "plain")

    @field_validator("font")
    @classmethod
    def _one_font(cls, font: str | None) -> str | None:
        if font is not None and ("," in font or not font.strip() or not font.isprintable()):
            raise ValueError("must be the name of one font, with no comma")
        return font

    @model_validator(mode="after")
    def _fit_the_captions(self) -> Self:
        for name in _ONLY_FOR_ASS:
            if getattr(self, name) and self.output_type != "ass":
                raise ValueError(f"`{name}` is only for ASS captions; set `to` to ass")
        if self.karaoke and self.output_type == "srt":
            raise ValueError("SubRip cannot show `karaoke`; set `to` to ass or vtt")
        return self
