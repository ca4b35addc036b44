/** From a scored text to the spans to emphasise: find phrases, take some, and merge them. */

import type { ScoredText } from "../model/scored.js";
import { smallest } from "../numbers.js";
import { type Options, selectsPhrases } from "../options.js";
import { indices, overlaps } from "../ranges.js";
import type { Notice } from "../results.js";
import {
  ranked,
  takeAll,
  takeShare,
  takeSpans,
  takeWords,
  withCompanions,
  withNegations,
} from "./amount.js";
import { type Phrase, REQUIRED, singleWords, WEAK, wholePhrases } from "./phrases.js";
import { type Mark, merge, type Taken } from "./spans.js";
import { findStructure, type Structure } from "./structure.js";
import { withinWords } from "./terms.js";

const RULE_IGNORED = "of `always` is in the text, but is barred or is no selectable word.";
const FEWER_SPANS = "The text has room for fewer separate spans than `top_m`.";
const NEGATION_LEFT_OUT =
  "A word is selected without its negation, and may seem to say the opposite.";

export interface Selection {
  /** The indices of the words that were chosen, best first. */
  top: number[];
  /** Those of the selected words, in text order: `top`, made whole. */
  words: number[];
  marks: Mark[];
  warnings: Notice[];
}

export function select(scored: ScoredText, options: Options): Selection {
  const structure = findStructure(scored, options);
  let taken = take(scored, structure, options);
  const chosen = new Set(selectsPhrases(options) ? [] : wordsOf(scored, taken));
  if (chosen.size && !options.unit) {
    taken = takeAll(
      wholePhrases(scored, structure, options, { short: true }).filter((p) => overlaps(p, chosen)),
    );
  }
  // Every path ends here, so that no negation is lost. Only the unit `word` knows of none.
  taken = withNegations(taken, new Map());
  const [words, marks] = [wordsOf(scored, taken), merge(scored, taken)];
  const top = [...(chosen.size ? chosen : words)].sort(
    (a, b) => scored.words[b]!.probability - scored.words[a]!.probability,
  );
  return {
    top,
    words,
    marks,
    warnings: [...warnings(scored.text, structure, options, new Set(words), marks.length)],
  };
}

function take(scored: ScoredText, structure: Structure, options: Options): Taken {
  const { top_m: count, threshold, density } = options;
  const isProbable = (phrase: Phrase) =>
    phrase.probability >= (threshold ?? 0) || phrase.priority === REQUIRED;
  const find = selectsPhrases(options) ? wholePhrases : singleWords;
  const units = find(scored, structure, options).filter(isProbable);
  if (count && !selectsPhrases(options)) return takeWords(units, count);
  if (count) {
    const taken = takeSpans(scored, units, count);
    if (taken.size >= count) return taken;
    const shorter = wholePhrases(scored, structure, options, { short: true }).filter(isProbable);
    const more = takeSpans(scored, shorter, count);
    return more.size > taken.size ? more : taken;
  }
  const taken =
    threshold === undefined || density
      ? takeShare(scored, units, options)
      : takeAll(units.filter((phrase) => phrase.priority > WEAK));
  return taken.size || !units.length ? taken : withCompanions(ranked(units)[0]!, taken);
}

function wordsOf({ words }: ScoredText, taken: Taken): number[] {
  return [...taken.keys()]
    .flatMap(indices)
    .filter((index) => words[index]!.selectable)
    .sort((a, b) => a - b);
}

function* warnings(
  text: string,
  { always, required, negations }: Structure,
  options: Options,
  words: ReadonlySet<number>,
  spans: number,
): Generator<Notice> {
  if (options.always?.length) {
    const honoured = new Set(required);
    const barred = always.filter((match) => !honoured.has(match)).map((match) => match.entry);
    const matched = new Set(always.map((match) => match.entry));
    const ignored = barred.length ? barred : withinWords(text, options.always, matched);
    if (ignored.length)
      yield { code: "rule_ignored", message: `Entry ${smallest(ignored) + 1} ${RULE_IGNORED}` };
  }
  if (options.unit === "phrase" && spans < (options.top_m ?? 0))
    yield { code: "fewer_spans", message: FEWER_SPANS };
  if (negations.some(({ place, scope }) => !words.has(place) && overlaps(scope, words))) {
    yield { code: "negation_left_out", message: NEGATION_LEFT_OUT };
  }
}
