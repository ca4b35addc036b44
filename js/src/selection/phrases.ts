/** Cut a scored text into phrases. */

import type { ScoredText, ScoredWord } from "../model/scored.js";
import { largest } from "../numbers.js";
import { type Options, selectsPhrases } from "../options.js";
import { indices, type Range } from "../ranges.js";
import {
  APART,
  endWithCapitals,
  MOST_JOINED_WORDS,
  modelBonds,
  NEGATED,
  setApart,
  TIED,
  TIED_BY_CALLER,
  tie,
} from "./bonds.js";
import { link } from "./companions.js";
import { findFigures } from "./figures.js";
import {
  CONNECTIVES,
  DETERMINERS,
  FILLERS,
  FUNCTION_WORDS,
  PRONOUNS,
  union,
  without,
} from "./lexicon.js";
import { findListedLines, findLists } from "./lists.js";
import { findNames } from "./names.js";
import { findNegations } from "./negation.js";
import type { Phrase } from "./phrase.js";
import { findTerms, type Terms } from "./terms.js";

const MOST_TIED_WORDS = 8;
const LEADING = union(CONNECTIVES, DETERMINERS);
const DANGLING = without(FUNCTION_WORDS, PRONOUNS);

/** The ranges of words that a phrase's fields tell of. */
interface Found extends Terms {
  figures: Range[];
  names: Range[];
}

/** Every phrase that may be selected, in text order. With the unit `word`, every such word. */
export function findPhrases(scored: ScoredText, options: Options): Phrase[] {
  const { words, sentences } = scored;
  const searched = selectsPhrases(options) || options.prefer?.length ? sentences : [];
  const found = {
    ...findTerms(words, options),
    figures: searched.flatMap((sentence) => findFigures(words, sentence)),
    names: searched.flatMap((sentence) => findNames(words, sentence)),
  };
  const { always, never, keepTogether, figures, names } = found;
  if (!selectsPhrases(options)) {
    const bonds = words.map(() => APART);
    tie(bonds, [...always, ...keepTogether], TIED_BY_CALLER);
    return build(scored, bonds, found, options);
  }

  const negations = sentences.flatMap((sentence) => findNegations(words, sentence));
  const lists = sentences.flatMap((sentence) => findLists(words, sentence));
  const cores = negations.map((negation) => negation.core);
  // Two items can be a fixed phrase: "salt and pepper".
  const betweenItems = lists.filter((items) => items.length > 2).flatMap(gaps);
  // Each step overrules those before it.
  const bonds = modelBonds(scored);
  tie(bonds, cores, NEGATED);
  tie(bonds, betweenItems, APART);
  setApart(bonds, never); // but a name or a figure that holds one goes with it
  endWithCapitals(bonds, names, words);
  tie(bonds, [...figures, ...names], TIED);
  setApart(bonds, always);
  tie(bonds, [...always, ...keepTogether], TIED_BY_CALLER);

  const phrases = build(scored, bonds, found, options);
  link(phrases, negations, [...lists, ...findListedLines(scored)]);
  return phrases;
}

/** From each item's last word to the next item's first. */
function gaps(items: readonly Range[]): Range[] {
  return items.slice(1).map((next, i) => ({ start: items[i]!.stop - 1, stop: next.start + 1 }));
}

function build(
  { words, sentences }: ScoredText,
  bonds: readonly number[],
  found: Found,
  options: Options,
): Phrase[] {
  const byPhrase = selectsPhrases(options);
  const isRequired = overlaps(found.always);
  const isBanned = overlaps(found.never);
  const isFigure = overlaps(found.figures);
  const isName = overlaps(found.names);
  const stops = longerPhrases(words, bonds);
  const phrases: Phrase[] = [];
  let stop = 0;
  for (const sentence of sentences) {
    for (const start of indices(sentence)) {
      if (start < stop) continue;
      stop = stops.get(start) ?? start + 1;
      const own = { start, stop };
      const usable = words.slice(start, stop).filter((word) => word.selectable);
      if (!usable.length || isBanned(own)) continue;
      const kinds = { isFigure: isFigure(own), isName: isName(own), isRequired: isRequired(own) };
      const isPlain = !stops.has(start) && !Object.values(kinds).includes(true);
      if (byPhrase && isPlain && FILLERS.has(words[start]!.key)) continue;
      const probability = largest(usable.map((word) => word.probability));
      const isWeak = byPhrase && usable.every((word) => FUNCTION_WORDS.has(word.key));
      phrases.push({ start, stop, sentence, probability, isWeak, ...kinds, peers: [] });
    }
  }
  const least = options.threshold ?? 0;
  return phrases.filter((phrase) => phrase.probability >= least || phrase.isRequired);
}

/**
 * Where each phrase of several words stops, by its first word.
 *
 * Phrases grow along the strongest bonds first, while they stay short enough.
 */
function longerPhrases(words: readonly ScoredWord[], bonds: readonly number[]) {
  const lasts = new Map<number, number>();
  const firsts = new Map<number, number>();
  const bonded = [...bonds.entries()].filter(([, bond]) => bond);
  for (const [index, bond] of bonded.sort(([, a], [, b]) => b - a)) {
    const [first, last] = [firsts.get(index) ?? index, lasts.get(index + 1) ?? index + 1];
    const most = bond >= TIED ? MOST_TIED_WORDS : MOST_JOINED_WORDS;
    if (last - first < most || bond === TIED_BY_CALLER) {
      lasts.delete(index + 1);
      lasts.set(first, last);
      firsts.set(last, first);
    }
  }
  return new Map(Array.from(lasts, (ends) => trimmed(words, bonds, ends)));
}

/** Leave out the function words that would dangle at an edge: "feed the", "of love". */
function trimmed(
  words: readonly ScoredWord[],
  bonds: readonly number[],
  [first, last]: [number, number],
): [start: number, stop: number] {
  while (first < last && bonds[last - 1]! < TIED && DANGLING.has(words[last]!.key)) last--;
  while (first < last && bonds[first]! < TIED && LEADING.has(words[first]!.key)) first++;
  return [first, last + 1];
}

/** A test of whether a range shares a word with any of these. */
function overlaps(wholes: readonly Range[]): (range: Range) => boolean {
  const inside = new Set(wholes.flatMap(indices));
  return (range) => indices(range).some((index) => inside.has(index));
}
