/** What the rules find in a text, whatever its probabilities. */

import type { ScoredText } from "../model/scored.js";
import type { Options } from "../options.js";
import { indexSet, indices, overlaps, type Range } from "../ranges.js";
import { covered } from "../text/patterns.js";
import { findFigures } from "./figures.js";
import { findClauses, findListedLines, findLists, findParallels, MOST_ITEMS } from "./lists.js";
import { findNames } from "./names.js";
import { findNegations } from "./negation.js";
import { findTerms } from "./terms.js";

// SSML allows no tag inside these.
const TEXT_ONLY = /<(?:say-as|sub|phoneme)(?![\p{L}\p{N}_])[^<>]*(?<!\/)>[^<]*/gu;

export type Structure = ReturnType<typeof findStructure>;

/** Names, figures, lists, negations and the caller's terms, all by the indices of words. */
export function findStructure(scored: ScoredText, options: Options) {
  const { words, sentences } = scored;
  const figures = sentences.flatMap((sentence) => findFigures(words, sentence));
  const names = sentences.flatMap((sentence) => findNames(words, sentence));

  const clauses = sentences.map((sentence) => findClauses(words, sentence));
  const inline = clauses.flatMap((some) => findLists(words, some));
  const parallels = figures.length > 1 ? findParallels(words, clauses.flat()) : [];
  const parallel = indexSet(parallels.flat());
  const lists = [
    ...parallels,
    ...inline.filter((items) => !parallel.has(items[0]!.start)),
    ...findListedLines(scored),
  ].filter((items) => items.length > 1 && items.length <= MOST_ITEMS);

  const inList = indexSet([
    ...inline.map((items) => ({ start: items[0]!.start, stop: items.at(-1)!.start })),
    // "Do not sit on the wall, climb the gate or pick the fruit"
    ...sentences.map((sentence) => {
      const ors = indices(sentence).filter((index) => ["or", "nor"].includes(words[index]!.key));
      return { start: sentence.start, stop: ors.at(-1) ?? 0 };
    }),
  ]);
  const negations = findNegations(scored, inList);

  const always = findTerms(scored, options.always);
  const keepTogether = findTerms(scored, options.keep_together);
  const barred = indexSet(findTerms(scored, options.never));
  const isBarred = (whole: Range) => overlaps(whole, barred);
  if (options.escape === "none") {
    const isInside = covered(TEXT_ONLY, scored.text);
    for (const [index, { start }] of words.entries()) {
      if (isInside({ start, end: start + 1 })) barred.add(index);
    }
  }
  // Half a name would look like a mistake, unless the caller asks for that half.
  const asked = indexSet(always.filter((whole) => !isBarred(whole)));
  const halves = [...indexSet([...names, ...figures].filter(isBarred))].filter(
    (i) => !asked.has(i),
  );
  for (const index of [...halves, ...indexSet(keepTogether.filter(isBarred))]) barred.add(index);
  for (const { place, scope } of options.unit === "word" ? [] : negations) {
    if (!barred.has(place) && words[place]!.selectable) continue;
    for (const index of indices(scope)) barred.add(index);
  }
  const required = always.filter(
    (whole) =>
      !isBarred(whole) && words[whole.start]!.selectable && words[whole.stop - 1]!.selectable,
  );
  return { figures, names, lists, negations, always, keepTogether, barred, required };
}
