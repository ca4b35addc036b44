/** Find the caller's own words and phrases in a text. */

import { tokenKey } from "../model/features.js";
import type { ScoredWord } from "../model/scored.js";
import type { Options } from "../options.js";
import type { Range } from "../ranges.js";
import { tokenize } from "../text/tokens.js";
import { FUNCTION_WORDS } from "./lexicon.js";

/** Where the entries of each of the caller's lists stand, as ranges of word indices. */
export interface Terms {
  always: Range[];
  never: Range[];
  keepTogether: Range[];
}

interface Index {
  spellings: Set<string>;
  /** By first word, the lengths of the spellings, the longest first. */
  lengths: Map<string, number[]>;
}

// The texts of a batch share their lists, and the indexes go when those do.
const INDEXES = new WeakMap<readonly string[], Index>();

export function findTerms(words: readonly ScoredWord[], options: Options): Terms {
  const find = (terms?: readonly string[]) => (terms?.length ? places(words, indexOf(terms)) : []);
  return {
    always: find(options.always),
    never: find(options.never),
    keepTogether: find(options.keep_together),
  };
}

/** The longest term that starts at each word. Terms are short, so this is quick. */
function places(words: readonly ScoredWord[], { spellings, lengths }: Index): Range[] {
  let text = "";
  const offsets: number[] = [];
  const stopAt = new Map<number, number>();
  for (const [index, { key, punctuation }] of words.entries()) {
    offsets.push(text.length);
    if (key) stopAt.set(text.length + key.length, index + 1);
    text += piece(key, punctuation);
  }
  return words.flatMap(({ key }, start) => {
    const offset = offsets[start]!;
    const fits = (n: number) =>
      stopAt.has(offset + n) && spellings.has(text.slice(offset, offset + n));
    const length = lengths.get(key)?.find(fits);
    return length ? [{ start, stop: stopAt.get(offset + length)! }] : [];
  });
}

function indexOf(terms: readonly string[]): Index {
  const known = INDEXES.get(terms);
  if (known) return known;
  const spellings = new Set(terms.flatMap(spellingsOf));
  const lengths = new Map<string, number[]>();
  for (const spelling of [...spellings].sort((a, b) => b.length - a.length)) {
    const word = spelling.split(" ", 1)[0]!;
    const sizes = lengths.get(word) ?? [];
    if (sizes.at(-1) !== spelling.length) sizes.push(spelling.length);
    lengths.set(word, sizes);
  }
  INDEXES.set(terms, { spellings, lengths });
  return { spellings, lengths };
}

/** The term as `places` spells a text, and its possessive. */
function spellingsOf(term: string): string[] {
  const { tokens, words } = tokenize(term);
  const slots = words.filter((slot) => slot.first < slot.stop);
  const keys = slots.map((slot) => tokens.slice(slot.first, slot.stop).map(tokenKey).join(""));
  const last = keys.pop();
  if (last === undefined) return [];
  const marksAfter = (i: number) => tokens.slice(slots[i]!.stop, slots[i + 1]!.first).join("");
  const spelling = keys.map((key, index) => piece(key, marksAfter(index))).join("") + last;
  return FUNCTION_WORDS.has(last) ? [spelling] : [spelling, `${spelling}'s`];
}

function piece(key: string, punctuation: string): string {
  return (key && `${key} `) + (punctuation && `${punctuation} `);
}
