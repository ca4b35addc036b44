"""Measure the `not_english` warning: python -m benchmarks.language [--tuning]

The texts are the translation catalogues that Debian's packages install. The rule was tuned on
those whose names sort before "g", and the others are for reporting.
"""

import argparse
import gettext
import random
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from emplite import Emphasizer, Result

LOCALES = Path("/usr/share/locale")
LANGUAGES = {
    "fr": "French",
    "es": "Spanish",
    "de": "German",
    "it": "Italian",
    "pt_BR": "Portuguese",
    "nl": "Dutch",
    "pl": "Polish",
    "tr": "Turkish",
}
SAMPLE_SIZE = 1000
LENGTHS = range(3, 6), range(6, 21)
# Model-written. The people are the catalogues' translators, and the places are ISO 3166-2's.
WITH_NAMES = (
    "{person}",
    "{person}, {other}",
    "Congratulations {person}!",
    "{person} live in {place}",
    "An evening with {person} and {other}",
    "{person} beats {other}",
    "Welcome to {place}",
    "New flights: {place}, {elsewhere}",
    "{person} leaves {place} for {elsewhere}",
)
_PROSE = re.compile(r"[^\W\d_]+(?:(?:,? |['’-])[^\W\d_]+)+ ?[.!?]?")


def catalogues(language: str, tuning: bool) -> Iterator[gettext.GNUTranslations]:
    for path in sorted(LOCALES.glob(f"{language}/LC_MESSAGES/*.mo")):
        if not path.name.startswith("iso_") and (path.name.lower() < "g") == tuning:
            # Python cannot read a header that is not UTF-8, and a few old catalogues have one.
            with path.open("rb") as file, suppress(UnicodeDecodeError):
                yield gettext.GNUTranslations(file)


def messages(language: str, tuning: bool) -> dict[str, str]:
    """English messages that are plain prose, with their translations."""
    return {
        english: translated
        for catalogue in catalogues(language, tuning)
        for english, translated in vars(catalogue)["_catalog"].items()
        if isinstance(english, str) and english != translated
        if _PROSE.fullmatch(english) and _PROSE.fullmatch(translated)
    }


def texts_with_names(tuning: bool) -> list[str]:
    credits = (
        c.info().get("last-translator", "") for k in LANGUAGES for c in catalogues(k, tuning)
    )
    people = sorted(set(filter(_PROSE.fullmatch, (c.partition("<")[0].strip() for c in credits))))
    regions = vars(gettext.translation("iso_3166-2", LOCALES, ["fr"]))["_catalog"]
    places = sorted(filter(None, regions))[tuning::2]
    pick = random.Random(0).choice
    return [
        pick(WITH_NAMES).format(
            person=pick(people), other=pick(people), place=pick(places), elsewhere=pick(places)
        )
        for _ in range(SAMPLE_SIZE)
    ]


def warned_share(emphasizer: Emphasizer, texts: Sequence[str]) -> str:
    sample = random.Random(0).sample(texts, min(SAMPLE_SIZE, len(texts)))
    results = emphasizer.emphasize_batch(sample)
    warned = sum(isinstance(result, Result) and bool(result.warnings) for result in results)
    return f"{warned / len(sample):.1%} of {len(sample):,}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true", help="use the texts for tuning")
    tuning = parser.parse_args().tuning
    emphasizer = Emphasizer()
    groups = {name: set(messages(code, tuning).values()) for code, name in LANGUAGES.items()}
    groups["English"] = set(messages("fr", tuning))
    print("| Texts | 3 to 5 words | 6 to 20 words |\n|---|---|---|")
    for name, texts in groups.items():
        by_length = ([t for t in sorted(texts) if len(t.split()) in words] for words in LENGTHS)
        print("|", " | ".join([name, *(warned_share(emphasizer, t) for t in by_length)]), "|")
    print("English full of names:", warned_share(emphasizer, texts_with_names(tuning)))


if __name__ == "__main__":
    main()
