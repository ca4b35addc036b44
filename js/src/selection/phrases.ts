/** Cut a text into phrases. The model's joins decide, but for what the rules tie. */

import type { ScoredText, ScoredWord } from "../model/scored.js";
import { highest } from "../numbers.js";
import { type Options, selectsPhrases } from "../options.js";
import { indexSet, indices, type Range, size } from "../ranges.js";
import { DAYS, DETERMINERS, FUNCTION_WORDS, hasTag } from "./lexicon.js";
import { WEAK_JOIN } from "./names.js";
import type { Structure } from "./structure.js";

export const [WEAK, ORDINARY, PREFERRED, REQUIRED] = [0, 1, 2, 3];
/** From this probability even a function word is stressed, and a sentence gets a second phrase. */
export const LIKELY = 0.6;
/** From this length, a line that is all emphasis has nothing to stand out from. */
export const LEAST_LINE_WORDS = 4;

// A word's bond to the next is the model's join, from 0 to 1, or one of these.
const [APART, TIED] = [0, 2];
const LEAST_JOIN = 0.5;
const MOST_WORDS = 5;

/** What is selected whole or not at all. */
export interface Phrase extends Range {
  /** Its best word's. */
  probability: number;
  /** What puts it before others, whatever their probabilities. `WEAK` is for function words. */
  priority: number;
  negations: Phrase[];
  /** A phrase of each other item of the list in which it stands. */
  peers: Phrase[];
}

/** Each word that may be selected. Only the caller's terms stay whole. */
export function singleWords(scored: ScoredText, structure: Structure, options: Options): Phrase[] {
  return build(
    scored,
    scored.words.map(() => APART),
    structure,
    options,
  );
}

/** The same words in phrases. `short` ones keep to names, figures and compounds. */
export function wholePhrases(
  scored: ScoredText,
  structure: Structure,
  options: Options,
  { short = false } = {},
): Phrase[] {
  const { words, sentences } = scored;
  const bonds = words.map((word, index) => bond(word, words[index + 1], short));
  // Two words with "and" between them can be a fixed phrase: "salt and pepper".
  const pairs = structure.lists
    .map((items) => ({ start: items[0]!.stop - 1, stop: items.at(-1)!.stop }))
    .filter((pair) => size(pair) === 3 && words[pair.start + 1]!.key === "and");
  const cores = structure.negations.map((negation) => negation.core);
  tie(bonds, [...pairs, ...cores, ...structure.figures, ...structure.names]);
  const weakestFirst = (a: number, b: number) =>
    bonds[a]! - bonds[b]! || (words[a]!.join ?? 0) - (words[b]!.join ?? 0);
  for (const sentence of sentences) {
    bonds[sentence.stop - 1] = APART;
    let start = sentence.start;
    for (const last of indices(sentence)) {
      const length = last + 1 - start;
      const isWhole = length === size(sentence) && length >= LEAST_LINE_WORDS;
      if (length > MOST_WORDS || isWhole) {
        const cut = indices({ start, stop: last }).sort(weakestFirst)[0]!;
        // Only a count of highlights, or a run too long for any name, cuts what is tied.
        const mustCut = length > 2 * MOST_WORDS || (isWhole && options.top_m && options.unit);
        if (bonds[cut]! < TIED || mustCut) [bonds[cut], start] = [APART, cut + 1];
      }
      if (!bonds[last]) start = last + 1;
    }
  }
  // A determiner would dangle at the end: "feed the".
  for (let index = 1; index < words.length; index++) {
    const endsPhrase = !bonds[index] && bonds[index - 1]! < TIED;
    if (endsPhrase && DETERMINERS.has(words[index]!.key)) bonds[index - 1] = APART;
  }
  const phrases = build(scored, bonds, structure, options);
  link(phrases, structure);
  return phrases;
}

function bond(word: ScoredWord, following: ScoredWord | undefined, short: boolean): number {
  if (word.punctuation || !(word.selectable && following?.selectable)) return APART;
  // An ending that the caller split off.
  if (following.key.startsWith("'") || following.key === "n't") return TIED;
  if (word.join !== null && word.join >= LEAST_JOIN && !short) return word.join;
  // Where the model is unsure or has no joins, the tags decide: "wet paint", "pick up".
  const join = word.join ?? LEAST_JOIN;
  const isCompound = ["NN", "NNP", "JJ"].includes(word.tag!) && hasTag(following, "NN");
  return join >= WEAK_JOIN && (isCompound || following.tag === "RP") ? join : APART;
}

function tie(bonds: number[], wholes: readonly Range[]): void {
  for (const { start, stop } of wholes) bonds.fill(TIED, start, stop - 1);
}

function build(
  { words }: ScoredText,
  bonds: number[],
  structure: Structure,
  options: Options,
): Phrase[] {
  for (const { start, stop } of structure.required) {
    for (const last of [start - 1, stop - 1]) if (last >= 0) bonds[last] = APART;
  }
  tie(bonds, [...structure.required, ...structure.keepTogether]);
  for (const index of structure.barred) bonds.fill(APART, Math.max(0, index - 1), index + 1);
  const required = indexSet(structure.required);
  const preferred = indexSet((options.prefer ?? []).flatMap((kind) => structure[kind]));
  const priorityOf = ({ key, probability }: ScoredWord, index: number) => {
    if (required.has(index)) return REQUIRED;
    if (preferred.has(index) || (DAYS.has(key) && options.prefer?.includes("figures")))
      return PREFERRED;
    return selectsPhrases(options) && FUNCTION_WORDS.has(key) && probability < LIKELY
      ? WEAK
      : ORDINARY;
  };
  const phrases: Phrase[] = [];
  let phrase: Phrase | undefined;
  for (const [index, word] of words.entries()) {
    if (word.selectable && !structure.barred.has(index)) {
      if (!phrase) {
        phrase = {
          start: index,
          stop: index,
          probability: 0,
          priority: WEAK,
          negations: [],
          peers: [],
        };
        phrases.push(phrase);
      }
      phrase.stop = index + 1;
      phrase.probability = Math.max(phrase.probability, word.probability);
      phrase.priority = Math.max(phrase.priority, priorityOf(word, index));
    }
    if (!bonds[index]) phrase = undefined;
  }
  return phrases;
}

function link(phrases: readonly Phrase[], structure: Structure): void {
  const at = new Map(phrases.flatMap((phrase) => indices(phrase).map((i) => [i, phrase] as const)));
  const within = (range: Range) => [...new Set(indices(range).flatMap((i) => at.get(i) ?? []))];
  const figures = new Set(structure.figures.flatMap(within));
  for (const { place, scope } of structure.negations) {
    const negation = at.get(place);
    if (negation) for (const phrase of within(scope)) phrase.negations.push(negation);
  }
  for (const items of structure.lists) {
    const members = items.map((item) => within(item).filter((phrase) => phrase.priority > WEAK));
    for (const isFigure of [true, false]) {
      // A figure brings the other items' figures, if they have any.
      const isKin = (phrase: Phrase) => figures.has(phrase) === isFigure;
      const best = members.map(
        (some) => some.length && highest(some, (p) => p.probability + (isKin(p) ? 2 : 0)),
      );
      for (const [number, some] of members.entries()) {
        const others = best.flatMap((peer, other) => (peer && other !== number ? [peer] : []));
        for (const phrase of some.filter(isKin)) phrase.peers.push(...others);
      }
    }
  }
}
