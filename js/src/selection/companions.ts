/** Work out which other phrases a phrase must bring with it. */

import { indices, type Range } from "../ranges.js";
import type { Negation } from "./negation.js";
import type { Phrase } from "./phrase.js";

/** Give each phrase the negation that bears on it, and its peers in a list. */
export function link(
  phrases: readonly Phrase[],
  negations: readonly Negation[],
  lists: readonly Range[][],
): void {
  const phraseAt = new Map(phrases.flatMap((p) => indices(p).map((index) => [index, p] as const)));
  const within = (words: Range) => [
    ...new Set(indices(words).flatMap((index) => phraseAt.get(index) ?? [])),
  ];
  for (const { core, scope } of negations) {
    const negation = phraseAt.get(core.start);
    for (const phrase of within(scope)) {
      if (phrase !== negation) phrase.negation = negation;
    }
  }
  for (const items of lists) {
    const members = items.map((item) => within(item).filter((phrase) => !phrase.isWeak));
    const best = members
      .filter((some) => some.length)
      .map((some) => some.reduce((a, b) => (b.probability > a.probability ? b : a)));
    for (const phrase of members.flat()) phrase.peers.push(...best);
  }
}

/** Move each negation up to just before the best phrase that it bears on. */
export function negationsFirst(ranked: readonly Phrase[]): Phrase[] {
  return [...new Set(ranked.flatMap((phrase) => [phrase.negation ?? phrase, phrase]))];
}

/** Move a negated verb up before its subject, for it says more: "Smoking is [not allowed]". */
export function predicatesFirst(ranked: readonly Phrase[]): Phrase[] {
  const ordered = new Set<Phrase>();
  for (const phrase of ranked) {
    const { negation } = phrase;
    if (negation && negation.start > phrase.start && !phrase.isRequired) ordered.add(negation);
    ordered.add(phrase);
  }
  return [...ordered];
}

/** The phrase, with its negation and its peers and theirs in turn, but for those `taken`. */
export function withCompanions(phrase: Phrase, taken: ReadonlySet<Phrase>): Phrase[] {
  const group = new Set([phrase]);
  for (const member of group) {
    // A caller who requires one item of a list wants it to stand out from the others.
    for (const other of [member.negation, ...(member.isRequired ? [] : member.peers)]) {
      if (other && !taken.has(other)) group.add(other);
    }
  }
  return [...group];
}
