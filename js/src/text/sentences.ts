/** Find where sentences and separate lines end. */

import { characterCount, isAlpha, isLower, startsUpper } from "./characters.js";
import { ABBREVIATIONS, ABBREVIATIONS_BEFORE_NAMES } from "./tables.js";
import type { Tokenized } from "./tokens.js";

const SENTENCE_ENDS = new Set(".!?。।");
const CLOSERS = new Set([...SENTENCE_ENDS, ...`"')]`]);
const NO_VOWEL = /^[b-df-hj-np-tv-xz]{1,5}$/;
const LONGEST_UNLISTED_ABBREVIATION = 7;

/** The token index after each sentence or line, ascending; the last is the text's end. */
export function sentenceStops({ tokens, lineStarts }: Tokenized): number[] {
  const stops = new Set([tokens.length, ...lineStarts]);
  let ended = false;
  let capitalised = false;
  for (const [index, token] of tokens.entries()) {
    if (ended && !CLOSERS.has(token)) stops.add(index);
    if (index === 0 || stops.has(index)) capitalised = startsUpper(token);
    if (token === "." && !ended && shortensWord(tokens, index, capitalised)) continue;
    ended = SENTENCE_ENDS.has(token) || (ended && CLOSERS.has(token));
  }
  return [...stops].sort((a, b) => a - b);
}

/**
 * Whether the full stop at `stop` belongs to an abbreviation, and the sentence goes on.
 *
 * `capitalised` says that this sentence began with a capital, so the next one would too.
 */
function shortensWord(tokens: readonly string[], stop: number, capitalised: boolean): boolean {
  const [word, following] = [tokens[stop - 1], tokens[stop + 1]];
  if (word === undefined || following === undefined) return false;
  const lower = word.toLowerCase();
  const isInitial = /^\p{Uppercase}$/u.test(word) && word !== "I";
  if (isInitial || ABBREVIATIONS_BEFORE_NAMES.has(lower) || /^[,;:]$/.test(following)) return true;
  if (startsUpper(following)) return false;
  const letters = lower.replace(/^[0-9]+/, "");
  if (ABBREVIATIONS.has(letters) || NO_VOWEL.test(letters)) return true;
  const isShort = isAlpha(word) && characterCount(word) <= LONGEST_UNLISTED_ABBREVIATION;
  return isShort && capitalised && isAlpha(following) && isLower(following);
}
