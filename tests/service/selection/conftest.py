import re

import pytest

from emplite.options import Options
from emplite.selection import select


class Shown(str):
    """The text with brackets around its spans. It also has `top`, `reasons` and `warnings`."""


def bracketed(text, spans):
    for span in reversed(spans):
        text = f"{text[: span.start]}[{text[span.start : span.end]}]{text[span.end :]}"
    return text


@pytest.fixture(scope="session")
def scored(emphasizer):
    """A text with the real tokens and tags, but probabilities that the test decides."""

    def with_probabilities(text, probabilities):
        [result] = emphasizer.scorer.score([text])
        for word, probability in zip(result.words, probabilities, strict=False):
            word.probability = probability
        return result

    return with_probabilities


@pytest.fixture(scope="session")
def given_scores(emphasizer):
    """Select by the rules alone. `^` before a word scores it high, and `~` joins two words."""

    def selection(template, *, join=0.0, part_of_longer_text=False, cover=(), **options):
        text = template.replace("^", "")
        [scored] = emphasizer.scorer.score([text.replace("~", " ")])
        high = {match.start() - n for n, match in enumerate(re.finditer(r"\^", template))}
        for word in scored.words:
            word.probability = 0.8 if word.start in high else 0.1
            if word.join is not None:  # the model gives none from one line to the next
                word.join = 0.6 if text[word.end : word.end + 1] == "~" else join
        chosen = select(
            scored, Options(**options), part_of_longer_text=part_of_longer_text, cover=cover
        )
        shown = Shown(bracketed(scored.text, chosen.marks))
        shown.top = [scored.words[index].form for index in chosen.top]
        shown.reasons = [mark.reason for mark in chosen.marks]
        shown.warnings = [warning.code for warning in chosen.warnings]
        return shown

    return selection
