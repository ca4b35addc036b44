/** Find what each negation bears on, so that a skimmer does not read the opposite. */

import type { ScoredWord } from "../model/scored.js";
import { indices, type Range } from "../ranges.js";
import {
  AUXILIARIES,
  CLAUSE_STARTS,
  FUNCTION_WORDS,
  hasTag,
  NEGATIONS,
  SUBORDINATORS,
} from "./lexicon.js";

const MOST_WORDS_BETWEEN = 2;
const CLAUSE_MARK = /[,;:\-()!?|]/;
const VERB_NEGATION = /(?:not|n't|nt|never)$/;

export interface Negation {
  /** The negation, up to the first word that it bears on: "not drink", "cannot be undone". */
  core: Range;
  /** The words that would mislead without it. */
  scope: Range;
}

export function findNegations(words: readonly ScoredWord[], sentence: Range): Negation[] {
  const places = indices(sentence).filter((index) => NEGATIONS.has(words[index]!.key));
  let earliest = sentence.start;
  return places.map((place, number) => {
    const latest = places[number + 1] ?? sentence.stop;
    let [start, stop] = [place, place + 1];
    while (stop < latest && continuesClause(words, stop)) stop++;
    const core = { start: place, stop: coreStop(words, place, stop) };
    if (VERB_NEGATION.test(words[place]!.key)) {
      // A negated verb turns its subject around too: "Smoking is not allowed".
      while (start > earliest && continuesClause(words, start)) {
        start--;
        if (SUBORDINATORS.has(words[start]!.key)) break;
      }
      // "Do not, on any account, open it"
      if (stop === place + 1 && awaitsVerb(words, place)) stop = latest;
    }
    earliest = stop;
    return { core, scope: { start, stop } };
  });
}

function coreStop(words: readonly ScoredWord[], place: number, clauseStop: number): number {
  const stop = Math.min(place + MOST_WORDS_BETWEEN + 2, clauseStop);
  for (const index of indices({ start: place + 1, stop })) {
    const { key, tag, selectable } = words[index]!;
    if (SUBORDINATORS.has(key) || !selectable) break;
    if (FUNCTION_WORDS.has(key)) continue;
    // An adjective is of no use without its noun: "no real difference".
    const hasNoun = index + 1 < clauseStop && hasTag(words[index + 1]!, "NN");
    return tag === "JJ" && hasNoun ? index + 2 : index + 1;
  }
  return place + 1;
}

function continuesClause(words: readonly ScoredWord[], index: number): boolean {
  return !CLAUSE_STARTS.has(words[index]!.key) && !CLAUSE_MARK.test(words[index - 1]!.punctuation);
}

/** Unlike in "believe it or not,". */
function awaitsVerb(words: readonly ScoredWord[], place: number): boolean {
  const { key, punctuation } = words[place]!;
  const followsAuxiliary = place > 0 && AUXILIARIES.has(words[place - 1]!.key);
  return punctuation === "," && (key !== "not" || followsAuxiliary);
}
