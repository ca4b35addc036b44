/** Score texts: split them, tag them, and run the network. */

import { countBelow, largest, smallest } from "../numbers.js";
import { splitAtSpaces } from "../text/characters.js";
import { sentenceStops } from "../text/sentences.js";
import { type Tokenized, tokenize, tokenizeItems } from "../text/tokens.js";
import type { Bundle } from "./bundle.js";
import type { TaggedTokens } from "./features.js";
import { languageWarnings } from "./language.js";
import type { TokenScores } from "./runtime.js";
import type { ScoredText, ScoredWord } from "./scored.js";
import { windows } from "./windows.js";

/** The values of a word that the model was not shown. */
const HIDDEN = { form: "", key: "", known: true, probability: 0, join: null, selectable: false };

/** Score the texts together. Each is a string, or a list of words that stay as they are. */
export async function score(
  { featurizer, tagger, runtime }: Bundle,
  texts: readonly (string | readonly string[])[],
): Promise<ScoredText[]> {
  const prepared = texts.map((given) => {
    const isText = typeof given === "string";
    const tokenized = isText ? tokenize(given) : tokenizeItems(given);
    const features = featurizer.describe(tokenized.tokens);
    const pieces = windows(tokenized).map(([start, stop]) => {
      const some = features.slice(start, stop);
      return { features: some, tags: tagger.tag(some.map((token) => token.key)) };
    });
    return { text: isText ? given : given.join(" "), tokenized, features, pieces };
  });
  const scores = await runtime.score(prepared.flatMap(({ pieces }) => pieces));
  let taken = 0;
  return prepared.map(({ text, tokenized, features, pieces }) => {
    const own = scores.slice(taken, taken + pieces.length);
    taken += pieces.length;
    return scoredText(text, tokenized, {
      features,
      tags: pieces.flatMap((piece) => piece.tags),
      probabilities: own.flatMap((piece) => piece.probabilities),
      joins: own.flatMap((piece) => piece.joins),
    });
  });
}

/** Gather the tokens' values by word. */
function scoredText(
  text: string,
  tokenized: Tokenized,
  { features, tags, probabilities, joins }: TaggedTokens & TokenScores,
): ScoredText {
  const { tokens } = tokenized;
  const firsts = [...tokenized.words.map((slot) => slot.first), tokens.length];
  const words = tokenized.words.map((slot, index): ScoredWord => {
    const { start, end, first, stop } = slot;
    const following = firsts[index + 1]!;
    const place = { start, end, punctuation: tokens.slice(stop, following).join("") };
    if (first === stop) {
      return {
        ...place,
        ...HIDDEN,
        tag: splitAtSpaces(text.slice(start, end)).length ? "SYM" : null,
      };
    }
    const keys = features.slice(first, stop).map((token) => token.key);
    const between = joins.slice(stop - 1, following);
    return {
      ...place,
      form: tokens.slice(first, stop).join(""),
      key: keys.join(""),
      tag: tags[first]!,
      known: features[first]!.known,
      probability: largest(probabilities.slice(first, stop)),
      join: between.every((join) => join !== null) ? smallest(between) : null,
      selectable: slot.selectable,
    };
  });
  // A word with no token, such as a list's number, belongs to the sentence that follows it.
  const innerStops = sentenceStops(tokenized).slice(0, -1);
  const stops = [...innerStops.map((stop) => countBelow(firsts, stop)), words.length];
  const sentences = stops
    .map((stop, index) => ({ start: stops[index - 1] ?? 0, stop }))
    .filter(({ start, stop }) => start < stop);
  return { text, words, sentences, warnings: languageWarnings(features) };
}
