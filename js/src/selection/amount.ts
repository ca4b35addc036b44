/** Decide how many of the phrases to take. */

import type { ScoredText } from "../model/scored.js";
import { type Options, selectsPhrases } from "../options.js";
import { runs, size } from "../ranges.js";
import { negationsFirst, predicatesFirst, withCompanions } from "./companions.js";
import type { Phrase } from "./phrase.js";
import {
  byProbability,
  claim,
  forASkimmer,
  isWorthMarking,
  LAST_RESORT,
  merit,
  ORDINARY,
  withoutRepeats,
} from "./ranking.js";

// The automatic share is the first for a text's opening words, and the second for the rest.
const SHORT_SHARE = 0.25;
const LONG_SHARE = 0.15;
const SHORT_WORDS = 16;
const STRETCH_WORDS = 20;
const LEAST_STRETCH_BUDGET = 3;
const LEAST_MERIT_BESIDE_BEST = 0.75;
const RECENT_PHRASES = 3;
const MOST_WORDS_PER_SENTENCE = 4;

/** The best `top_m` words or phrases, or with no `top_m` all of them. */
export function takeCount(phrases: readonly Phrase[], options: Options): Phrase[] {
  const ranked = byProbability(phrases, options);
  if (!selectsPhrases(options)) return options.top_m ? takeWords(ranked, options.top_m) : ranked;
  const required = ranked.filter((phrase) => phrase.isRequired);
  const usable = ranked.filter((phrase) => claim(phrase, options) > LAST_RESORT);
  const others = negationsFirst(usable.length ? usable : ranked.slice(0, 1));
  const ordered = [...new Set([...required, ...others])];
  return ordered.slice(0, options.top_m && Math.max(options.top_m, required.length));
}

/** A quarter of each sentence's words, rounded, from one to four. */
export function takeWordsBySentence(words: readonly Phrase[], options: Options): Phrase[] {
  return runs(words, (word) => word.sentence).flatMap(({ items }) => {
    const quarter = Math.floor(wordCount(items) * SHORT_SHARE + 0.5);
    const count = Math.min(Math.max(quarter, 1), MOST_WORDS_PER_SENTENCE);
    return takeWords(byProbability(items, options), count);
  });
}

/** About `density` of the words, or the automatic share, a stretch of the text at a time. */
export function takeShare(
  scored: ScoredText,
  phrases: readonly Phrase[],
  options: Options,
): Phrase[] {
  const words = scored.words.length;
  let budget = words * (options.density ?? LONG_SHARE);
  let candidates = phrases;
  if (!options.density) {
    budget += Math.min(words, SHORT_WORDS) * (SHORT_SHARE - LONG_SHARE);
    candidates = phrases.filter((p) => isWorthMarking(p) || claim(p, options) > ORDINARY);
    if (!candidates.length) candidates = byProbability(phrases, options).slice(0, 1);
  }
  const fitting = Math.min(budget / LEAST_STRETCH_BUDGET, words / STRETCH_WORDS);
  const stretches = Math.max(1, Math.floor(fitting + 0.5));
  const taken = new Set<Phrase>();
  const inOrder: Phrase[] = [];
  let spent = 0;
  for (const stretch of runs(candidates, (p) => Math.floor((p.start * stretches) / words))) {
    let allowed = (budget * (stretch.key + 1)) / stretches;
    let ranked = forASkimmer(stretch.items, options);
    if (!options.density) {
      if (scored.sentences.length > 1 || stretches > 1) {
        const fresh = withoutRepeats(ranked, inOrder.slice(-RECENT_PHRASES), scored.words);
        if (fresh.length) ranked = fresh;
      }
      ranked = nearTheBest(ranked, options);
      // What earlier stretches left unspent would crowd this one.
      allowed = Math.min(allowed, spent + budget / stretches + 1);
    }
    // A stretch gets its best phrase whatever that costs, so that none is left bare.
    let isOwed = true;
    for (const phrase of predicatesFirst(ranked)) {
      if (!taken.has(phrase)) {
        const group = withCompanions(phrase, taken);
        const cost = wordCount(group);
        // The caller's share is rounded to the nearest phrase; the automatic one is a ceiling.
        const fits = spent + (options.density ? cost / 2 : cost) <= allowed;
        if (!(fits || isOwed || phrase.isRequired)) break;
        for (const member of group) {
          taken.add(member);
          inOrder.push(member);
        }
        spent += cost;
      }
      isOwed = false;
    }
  }
  return inOrder;
}

/** A phrase far below the best one would only dilute it. */
function nearTheBest(ranked: readonly Phrase[], options: Options): Phrase[] {
  const best = ranked.find((phrase) => claim(phrase, options) <= ORDINARY);
  const least = best ? merit(best) * LEAST_MERIT_BESIDE_BEST : 0;
  return ranked.filter((phrase) => merit(phrase) >= least || claim(phrase, options) > ORDINARY);
}

function takeWords(ranked: readonly Phrase[], count: number): Phrase[] {
  const taken = [];
  let left = count;
  for (const phrase of ranked) {
    if (phrase.isRequired || size(phrase) <= left) {
      taken.push(phrase);
      left -= size(phrase);
    }
  }
  return taken;
}

function wordCount(phrases: readonly Phrase[]): number {
  return phrases.reduce((count, phrase) => count + size(phrase), 0);
}
