/** From a scored text to the spans to emphasise: find phrases, take some, and merge them. */

import type { ScoredText } from "../model/scored.js";
import { type Options, selectsPhrases } from "../options.js";
import { indices } from "../ranges.js";
import { takeCount, takeShare, takeWordsBySentence } from "./amount.js";
import type { Phrase } from "./phrase.js";
import { findPhrases } from "./phrases.js";
import { type Mark, merge } from "./spans.js";

export interface Selection {
  /** The selected words' indices, best first. */
  bestFirst: number[];
  /** The same words as spans, in text order. */
  marks: Mark[];
}

export function select(scored: ScoredText, options: Options): Selection {
  const { words } = scored;
  const phrases = findPhrases(scored, options);
  let taken: Phrase[];
  if (!options.density && (options.top_m || options.threshold !== undefined)) {
    taken = takeCount(phrases, options);
  } else if (options.density || selectsPhrases(options)) {
    taken = takeShare(scored, phrases, options);
  } else {
    taken = takeWordsBySentence(phrases, options);
  }
  const chosen = taken
    .flatMap(indices)
    .filter((index) => words[index]!.selectable)
    .sort((a, b) => a - b);
  return {
    bestFirst: [...chosen].sort((a, b) => words[b]!.probability - words[a]!.probability),
    marks: merge(scored, chosen, taken),
  };
}
