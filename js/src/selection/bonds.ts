/**
 * Decide how firmly each word belongs to the next.
 *
 * The model's joins decide. Rules tie only what it cannot be trusted to learn.
 */

import type { ScoredText, ScoredWord } from "../model/scored.js";
import { indices, type Range, size } from "../ranges.js";
import { isLower } from "../text/characters.js";
import { FILLERS, FUNCTION_WORDS, hasTag, PARTICLES } from "./lexicon.js";

// A bond is the model's join, from 0 to 1, or one of these.
export const [APART, NEGATED, TIED, TIED_BY_CALLER] = [0, 1.5, 2, 3];

export const MOST_JOINED_WORDS = 4;

const FIRM_JOIN = 0.7;
const LEAST_JOIN = 0.45;
const LEAST_COMPOUND_JOIN = 0.3;
const LEAST_PARTICLE_JOIN = 0.25;

export function modelBonds({ words, sentences }: ScoredText): number[] {
  const bonds = words.map((word, index) => {
    const following = words[index + 1];
    return following ? bond(word, following) : APART;
  });
  for (const sentence of sentences) {
    bonds[sentence.stop - 1] = APART;
    // A short sentence that is all one phrase would have nothing to stand out from.
    if (size(sentence) > MOST_JOINED_WORDS + 1) continue;
    const inner = indices(sentence)
      .slice(0, -1)
      .filter((index) => words[index]!.selectable);
    if (inner.length < 2) continue;
    const weakest = inner.reduce((a, b) => (bonds[b]! < bonds[a]! ? b : a));
    if (bonds[weakest]! < FIRM_JOIN) bonds[weakest] = APART;
  }
  return bonds;
}

export function tie(bonds: number[], wholes: readonly Range[], strength: number): void {
  for (const { start, stop } of wholes) bonds.fill(strength, start, stop - 1);
}

export function setApart(bonds: number[], wholes: readonly Range[]): void {
  for (const { start, stop } of wholes) {
    if (start > 0) bonds[start - 1] = APART;
    bonds[stop - 1] = APART;
  }
}

/** A name of several words is phrase enough: "San Francisco", not "San Francisco store". */
export function endWithCapitals(
  bonds: number[],
  names: readonly Range[],
  words: readonly ScoredWord[],
): void {
  for (const name of names) {
    const last = name.stop - 1;
    const isLoose = size(name) > 1 && APART < bonds[last]! && bonds[last]! < FIRM_JOIN;
    if (isLoose && isLower(words[last + 1]!.form) && !isLower(words[last]!.form)) {
      bonds[last] = APART;
    }
  }
}

function bond(word: ScoredWord, following: ScoredWord): number {
  if (word.join !== null && word.join < LEAST_PARTICLE_JOIN) return APART;
  if (word.punctuation || !(word.selectable && following.selectable)) return APART;
  if (FILLERS.has(word.key) || FILLERS.has(following.key)) return APART;
  // An ending that the caller split off.
  if (following.key.startsWith("'") || following.key === "n't") return TIED;
  if (isPhrasalVerb(word, following)) return TIED;
  const join = word.join ?? joinByTags(word, following);
  return join >= (isCompound(word, following) ? LEAST_COMPOUND_JOIN : LEAST_JOIN) ? join : APART;
}

function isCompound(word: ScoredWord, following: ScoredWord): boolean {
  return (word.tag === "NN" || word.tag === "NNP") && hasTag(following, "NN");
}

/** As in "pick up" and "sold out". */
function isPhrasalVerb(word: ScoredWord, following: ScoredWord): boolean {
  if (!PARTICLES.has(following.key) || FUNCTION_WORDS.has(word.key)) return false;
  return following.tag === "RP" || (hasTag(word, "VB") && (word.join ?? 0) >= LEAST_JOIN);
}

/** Where the model gives no join: compound nouns, and less firmly an adjective with its noun. */
function joinByTags(word: ScoredWord, following: ScoredWord): number {
  if (isCompound(word, following)) return 0.6;
  return word.tag === "JJ" && hasTag(following, "NN") ? 0.5 : APART;
}
