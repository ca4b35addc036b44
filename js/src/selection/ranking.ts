/** Put phrases in order of merit. The sorts are stable, so a tie goes to the earlier phrase. */

import type { ScoredWord } from "../model/scored.js";
import type { Options } from "../options.js";
import { type Range, size } from "../ranges.js";
import type { Phrase } from "./phrase.js";

export const [LAST_RESORT, ORDINARY, PREFERRED, REQUIRED] = [0, 1, 2, 3];

// Readers seldom marked figures and names, but they are what a skimmer looks for.
const FIGURE_BONUS = 0.25;
const NAME_BONUS = 0.08;
const NEXT_CHOICE_WEIGHT = 0.8;
const LEAST_MERIT = 0.15;
const STRESSED_FROM = 0.6;
const LEAST_WORDS_AROUND_STRESS = 4;

export function byProbability(phrases: readonly Phrase[], options: Options): Phrase[] {
  return byClaim(phrases, options, (phrase) => phrase.probability);
}

/** By merit, but a sentence's later choices count for less, so that the choices spread. */
export function forASkimmer(phrases: readonly Phrase[], options: Options): Phrase[] {
  const ranked = [...phrases].sort((a, b) => merit(b) - merit(a));
  const merits = new Map<Phrase, number>();
  const shares = new Map<Range, number>();
  for (const phrase of ranked) {
    // Readers divide their marks among a sentence's words, so short sentences score high.
    const words = size(phrase.sentence);
    const share = shares.get(phrase.sentence) ?? words / (words + 1);
    shares.set(phrase.sentence, share * NEXT_CHOICE_WEIGHT);
    merits.set(phrase, merit(phrase) * share);
  }
  return byClaim(ranked, options, (phrase) => merits.get(phrase)!);
}

/** The same words stand out once, and not again straight afterwards. */
export function withoutRepeats(
  ranked: readonly Phrase[],
  recent: readonly Phrase[],
  words: readonly ScoredWord[],
): Phrase[] {
  const spelling = ({ start, stop }: Phrase) =>
    words
      .slice(start, stop)
      .map((word) => word.key)
      .join(" ");
  const seen = new Set(recent.map(spelling));
  return ranked.filter((phrase) => {
    const isRepeat = seen.has(spelling(phrase));
    seen.add(spelling(phrase));
    return !isRepeat || phrase.isRequired;
  });
}

/** Function words are only where most readers would stress them, as "you" can be. */
export function isWorthMarking(phrase: Phrase): boolean {
  if (!phrase.isWeak) return merit(phrase) >= LEAST_MERIT;
  return size(phrase.sentence) >= LEAST_WORDS_AROUND_STRESS && phrase.probability >= STRESSED_FROM;
}

export function merit(phrase: Phrase): number {
  if (phrase.isFigure) return phrase.probability + FIGURE_BONUS;
  return phrase.probability + (phrase.isName ? NAME_BONUS : 0);
}

/** What puts a phrase before others, whatever their probabilities. */
export function claim(phrase: Phrase, { prefer }: Options): number {
  if (phrase.isRequired) return REQUIRED;
  if (phrase.isFigure && prefer?.includes("figures")) return PREFERRED;
  if (phrase.isName && prefer?.includes("names")) return PREFERRED;
  return phrase.isWeak && !isWorthMarking(phrase) ? LAST_RESORT : ORDINARY;
}

/** The strongest claims first, and among equal ones the highest values. */
function byClaim(phrases: readonly Phrase[], options: Options, value: (phrase: Phrase) => number) {
  return [...phrases].sort((a, b) => claim(b, options) - claim(a, options) || value(b) - value(a));
}
