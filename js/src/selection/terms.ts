/** Find the caller's own words and phrases in a text. */

import { tokenKey } from "../model/features.js";
import type { ScoredText } from "../model/scored.js";
import type { Range } from "../ranges.js";
import { fold } from "../text/folding.js";
import { placeholders } from "../text/placeholders.js";
import { tokenize } from "../text/tokens.js";
import { FUNCTION_WORDS } from "./lexicon.js";

const EDGE = "(?!(?<=[a-z0-9])[a-z0-9])";

/** The words that an entry matches. */
export interface Match extends Range {
  /** Its index in the caller's list. */
  entry: number;
}

interface Index {
  /** Each spelling's entry. */
  entries: Map<string, number>;
  /** The spellings' lengths by their first word. */
  lengths: Map<string, Set<number>>;
  bare: string[];
}

// The texts of a batch share their lists, and the indexes go when those do.
const INDEXES = new WeakMap<readonly string[], Index>();

export function findTerms({ text, words }: ScoredText, terms?: readonly string[]): Match[] {
  if (!terms?.length) return [];
  const { entries, lengths } = indexOf(terms);
  let spelt = "";
  const stops = new Map<number, number>();
  const places = words.map((word, index) => {
    const [key, at] = [keyOf(text.slice(word.start, word.end), word.key), spelt.length];
    if (key) stops.set(at + key.length, index + 1);
    spelt += piece(key, word.punctuation);
    return { key, at };
  });
  return places.flatMap(({ key, at }, start) =>
    [...((key && lengths.get(key)) || [])].flatMap((length) => {
      const [entry, stop] = [entries.get(spelt.slice(at, at + length)), stops.get(at + length)];
      return entry === undefined || !stop ? [] : [{ entry, start, stop }];
    }),
  );
}

/** The other entries that stand in the text, but as a symbol or a part of a link or compound. */
export function withinWords(
  text: string,
  terms: readonly string[],
  matched: ReadonlySet<number>,
): number[] {
  const spelt = tokenKey(fold(text).text);
  return indexOf(terms).bare.flatMap((term, entry) => {
    if (!term || matched.has(entry) || !spelt.includes(term)) return [];
    const escaped = term.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
    return new RegExp(EDGE + escaped + EDGE).test(spelt) ? [entry] : [];
  });
}

function indexOf(terms: readonly string[]): Index {
  const known = INDEXES.get(terms);
  if (known) return known;
  const entries = new Map(
    terms.flatMap((term, entry) => spellings(term).map((s) => [s, entry] as const)),
  );
  const lengths = new Map<string, Set<number>>();
  for (const spelt of entries.keys()) {
    const word = spelt.split(" ", 1)[0]!;
    lengths.set(word, (lengths.get(word) ?? new Set<number>()).add(spelt.length));
  }
  const bare = terms.map((term) => tokenKey(fold(term).text).replace(/^[ \n]+|[ \n]+$/g, ""));
  INDEXES.set(terms, { entries, lengths, bare });
  return { entries, lengths, bare };
}

/** The term, and its possessive. */
function spellings(term: string): string[] {
  const { tokens, words } = tokenize(term);
  const slots = words.filter((slot) => slot.first < slot.stop);
  let [spelling, key] = ["", ""];
  for (const [index, { start, end, first, stop }] of slots.entries()) {
    key = tokens.slice(first, stop).map(tokenKey).join("");
    const marks = tokens.slice(stop, slots[index + 1]?.first ?? stop).join("");
    spelling += piece(keyOf(term.slice(start, end), key), marks);
  }
  spelling = spelling.replace(/ $/, "");
  return FUNCTION_WORDS.has(key) ? [spelling] : [spelling, `${spelling}'s`];
}

/** A placeholder goes by its own spelling, and not by the value that the model read for it. */
function keyOf(source: string, key: string): string {
  const fields = key ? placeholders(source) : [];
  if (!fields[0]) return key === "," ? "" : key;
  return tokenKey(source.slice(fields[0].start, fields.at(-1)!.end)).replaceAll(" ", "");
}

/** A word and the marks after it. Commas do not count. */
function piece(key: string, punctuation: string): string {
  const marks = punctuation.replaceAll(",", "");
  return (key && `${key} `) + (marks && `${marks} `);
}
