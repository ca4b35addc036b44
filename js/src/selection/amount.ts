/** Decide which of the phrases to take. */

import type { ScoredText } from "../model/scored.js";
import { countBelow } from "../numbers.js";
import { type Options, selectsPhrases } from "../options.js";
import { runs, size } from "../ranges.js";
import { LEAST_LINE_WORDS, LIKELY, ORDINARY, type Phrase, REQUIRED, WEAK } from "./phrases.js";
import { runsOn, type Taken } from "./spans.js";

const SHARE = 0.25;
const WORTH_MARKING = 0.3; // the least probability of a sentence's best phrase
const WORTH_ADDING = 0.4; // that of a short sentence's, where its neighbour has a better one
const LEAST_BUDGET = 2; // in words: a share any smaller could not pay for a phrase

/** Best first. The sort is stable, so a tie goes to the earlier phrase. */
export function ranked(phrases: readonly Phrase[]): Phrase[] {
  return [...phrases].sort((a, b) => b.priority - a.priority || b.probability - a.probability);
}

export function takeAll(phrases: readonly Phrase[]): Taken {
  return new Map(phrases.map((phrase) => [phrase, "model"]));
}

export function takeWords(words: readonly Phrase[], count: number): Taken {
  const taken: Taken = new Map();
  for (const phrase of ranked(words)) {
    if (phrase.priority !== REQUIRED && size(phrase) > count) continue;
    taken.set(phrase, "model");
    count -= size(phrase);
  }
  return taken;
}

/** The caller's share of the words. Or else each sentence's best, and more up to a quarter. */
export function takeShare(scored: ScoredText, phrases: readonly Phrase[], options: Options): Taken {
  const { density } = options;
  const [share, isPicky] = [density ?? SHARE, selectsPhrases(options) && !density];
  const taken: Taken = new Map();
  let budget = 0;
  for (const some of stretches(scored, phrases, share, { pools: isPicky || !!density })) {
    budget = sizeOf(some) * share + (density ? budget : 0);
    let isFirst = !density;
    for (const phrase of ranked(some)) {
      if (taken.has(phrase)) continue;
      const { priority, probability } = phrase;
      const least = isFirst ? WORTH_MARKING : LIKELY;
      if (isPicky && (priority === WEAK || (priority === ORDINARY && probability < least))) break;
      const group = withCompanions(phrase, taken);
      const cost = sizeOf([...group.keys()]);
      const fits = isFirst || budget >= (density ? cost / 2 : cost - 0.5);
      if (!fits && priority !== REQUIRED) break;
      for (const [member, reason] of group) taken.set(member, reason);
      budget -= cost;
      isFirst &&= priority === REQUIRED && !!options.prefer?.length;
    }
  }
  if (isPicky) addMorePoints(scored, phrases, taken);
  return taken;
}

/** Add the best of each sentence that was scored with others: "Upload failed. Try again". */
function addMorePoints(scored: ScoredText, phrases: readonly Phrase[], taken: Taken): void {
  const stops = scored.sentences
    .map((sentence) => sentence.stop)
    .filter((stop) => scored.words[stop - 1]!.join !== null);
  let room = sizeOf(phrases) / 2 - sizeOf([...taken.keys()]); // half of the words stay plain
  for (const { items } of runs(phrases, (phrase) => countBelow(stops, phrase.start + 1))) {
    const best = ranked(items)[0]!;
    const least = best.priority === ORDINARY ? WORTH_ADDING : 0;
    if (best.priority === WEAK || best.probability < least) continue;
    if (items.some((phrase) => taken.has(phrase))) continue;
    const group = withCompanions(best, taken);
    const cost = sizeOf([...group.keys()]);
    if (cost > room) continue;
    for (const [member, reason] of group) taken.set(member, reason);
    room -= cost;
  }
}

/** The best phrases that stand apart from each other, and leave some of their line plain. */
export function takeSpans(scored: ScoredText, phrases: readonly Phrase[], count: number): Taken {
  const sizes = [0];
  const lines = scored.words.map((word, index) => {
    if (index && !runsOn(scored, index - 1, { inPhrase: true })) sizes.push(0);
    if (word.selectable) sizes[sizes.length - 1]!++;
    return sizes.length - 1;
  });
  const spare = sizes.map((words) => (words >= LEAST_LINE_WORDS ? words - 1 : words));
  const taken: Taken = new Map();
  const edges = new Set<number>();
  const tried: Taken = new Map();
  for (const best of ranked(phrases)) {
    if (tried.has(best)) continue;
    // Negations go first.
    for (const [phrase, reason] of [...withNegations(takeAll([best]), tried)].reverse()) {
      tried.set(phrase, reason);
      const [ends, line] = [[phrase.start, phrase.stop], lines[phrase.start]!];
      const isReady = phrase.negations.every((other) => taken.has(other) || other === phrase);
      const touches = ends.some((edge) => edges.has(edge) && runsOn(scored, edge - 1));
      const fits = count > 0 && !touches && size(phrase) <= spare[line]!;
      const isWanted = fits && isReady && (best.priority > WEAK || !taken.size);
      if (best.priority !== REQUIRED && !isWanted) continue;
      taken.set(phrase, reason);
      if (!touches) count--;
      for (const edge of ends) edges.add(edge);
      spare[line]! -= size(phrase);
    }
  }
  return taken;
}

/** The phrase with its peers and their negations, but for those that are `taken`. */
export function withCompanions(phrase: Phrase, taken: Taken): Taken {
  // A caller who requires one item of a list wants it to stand out from the others.
  const peers = phrase.priority === REQUIRED ? [] : phrase.peers.filter((peer) => !taken.has(peer));
  const group: Taken = new Map(peers.map((peer) => [peer, "list"]));
  return withNegations(group.set(phrase, "model"), taken);
}

export function withNegations(group: Taken, taken: Taken): Taken {
  for (const phrase of group.keys()) {
    for (const negation of phrase.negations) {
      if (!group.has(negation) && !taken.has(negation)) group.set(negation, "negation");
    }
  }
  return group;
}

/** By sentence. A run-on one is cut up, and those too short to afford a phrase are pooled. */
function stretches(
  { words, sentences }: ScoredText,
  phrases: readonly Phrase[],
  share: number,
  { pools }: { pools: boolean },
): Phrase[][] {
  const [least, stops] = [LEAST_BUDGET / share, [0]];
  for (const sentence of sentences) {
    const parts = Math.floor(size(sentence) / (2 * least)) || 1;
    for (let part = 1; part <= parts; part++) {
      const stop = sentence.start + Math.floor((size(sentence) * part) / parts);
      if (!pools || Math.min(stop - stops.at(-1)!, words.length - stop) >= least) stops.push(stop);
    }
  }
  return runs(phrases, (phrase) => countBelow(stops, phrase.start + 1)).map((run) => run.items);
}

function sizeOf(phrases: readonly Phrase[]): number {
  return phrases.reduce((sum, phrase) => sum + size(phrase), 0);
}
