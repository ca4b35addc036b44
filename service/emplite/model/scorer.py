"""Score texts: split them, tag them, and run the network."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import islice, pairwise
from time import perf_counter
from typing import NamedTuple

from emplite.model.bundle import Bundle
from emplite.model.features import TokenFeatures
from emplite.model.language import language_warnings
from emplite.model.runtime import NO_JOIN
from emplite.model.scored import ScoredText, ScoredWord
from emplite.model.windows import windows
from emplite.text.sentences import sentence_stops
from emplite.text.tokens import Tokenized, tokenize, tokenize_items


class Measurement(NamedTuple):
    """What one call of `Scorer.score` did. It holds no text."""

    tokenize_seconds: float
    tag_seconds: float
    infer_seconds: float
    words_per_text: list[int]
    unknown_words: int


class Scorer:
    """Scores texts of any length with one bundle. Safe to share between threads."""

    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle

    def score(
        self,
        texts: Sequence[str | Sequence[str]],
        *,
        observe: Callable[[Measurement], None] | None = None,
    ) -> list[ScoredText]:
        """Score the texts together. Each is a string, or a list of words that stay as they are."""
        started = perf_counter()
        split = [tokenize(t) if isinstance(t, str) else tokenize_items(t) for t in texts]
        features = [self.bundle.featurizer.describe(tokenized.tokens) for tokenized in split]
        cuts = list(map(windows, split))
        pieces = [
            described[start:stop]
            for described, ranges in zip(features, cuts, strict=True)
            for start, stop in ranges
        ]
        tagging = perf_counter()
        piece_tags = self.bundle.tagger.tag([[token.key for token in piece] for piece in pieces])
        inferring = perf_counter()
        piece_scores = self.bundle.runtime.score(pieces, piece_tags)
        finished = perf_counter()

        outputs = zip(piece_tags, piece_scores, strict=True)
        scored = []
        for text, tokenized, described, ranges in zip(texts, split, features, cuts, strict=True):
            tags: list[str] = []
            probabilities: list[float] = []
            joins: list[float] = []
            for some_tags, scores in islice(outputs, len(ranges)):
                tags += some_tags
                probabilities += scores.probabilities
                joins += scores.joins
            scored.append(_scored_text(text, tokenized, described, tags, probabilities, joins))
        if observe:
            seconds = tagging - started, inferring - tagging, finished - inferring
            unknown = sum([not word.known for text in scored for word in text.words])
            observe(Measurement(*seconds, [len(text.words) for text in scored], unknown))
        return scored


def _scored_text(
    text: str | Sequence[str],
    tokenized: Tokenized,
    features: Sequence[TokenFeatures],
    tags: Sequence[str],
    probabilities: Sequence[float],
    joins: Sequence[float],
) -> ScoredText:
    """Gather the tokens' values by word."""
    whole = text if isinstance(text, str) else " ".join(text)
    tokens = tokenized.tokens
    firsts = [slot.first for slot in tokenized.words]
    firsts.append(len(tokens))
    words = []
    for (start, end, first, stop, selectable), following in zip(
        tokenized.words, firsts[1:], strict=True
    ):
        if first == stop:  # the model was not shown it
            tag: str | None = "SYM" if whole[start:end].strip() else None
            marks = "".join(tokens[stop:following])
            words.append(ScoredWord(start, end, "", "", tag, True, 0.0, None, marks, False))
            continue
        token = features[first]
        if first + 1 == following:  # most words: one token, and no punctuation after it
            form, key, marks = tokens[first], token.key, ""
            probability, join = probabilities[first], joins[first]
        else:
            form, marks = "".join(tokens[first:stop]), "".join(tokens[stop:following])
            key = "".join([part.key for part in features[first:stop]])
            probability, join = max(probabilities[first:stop]), min(joins[stop - 1 : following])
        tag, known, given = tags[first], token.known, None if join == NO_JOIN else join
        word = ScoredWord(start, end, form, key, tag, known, probability, given, marks, selectable)
        words.append(word)
    # A word with no token, such as a list's number, belongs to the sentence that follows it.
    stops = [bisect_left(firsts, stop) for stop in sentence_stops(tokenized)[:-1]]
    sentences = [range(a, b) for a, b in pairwise([0, *stops, len(words)]) if a < b]
    return ScoredText(whole, words, sentences, language_warnings(features))
