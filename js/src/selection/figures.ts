/** Find figures: a number with its unit, a price, a date, a time, a range or a code. */

import type { ScoredWord } from "../model/scored.js";
import { indices, type Range } from "../ranges.js";
import { isAlpha, isDigits } from "../text/characters.js";
import { UNKNOWN_VALUE } from "../text/placeholders.js";
import { DAYS, FUNCTION_WORDS, hasTag, MONTHS, NUMBER_WORDS, UNITS } from "./lexicon.js";

const YEAR = /^(?:19|20)\d\d$/;
// A number that can count things ("40 countries"), which a year, a price or a time cannot.
const COUNT = /^(?!(?:19|20)\d\d$)\d[^a-z:$€£]*$/;
const MARKS_WITHIN = new Set(["", ")", "-", "--", "/", "×", "°"]);

export function findFigures(words: readonly ScoredWord[], sentence: Range): Range[] {
  const figures: Range[] = [];
  let stop = sentence.start;
  for (const index of indices(sentence)) {
    const word = words[index]!;
    if (index < stop || !isNumber(word)) continue;
    const start = index > stop && labels(words[index - 1]!, word) ? index - 1 : index;
    stop = index;
    for (let more = 1; more; ) {
      stop += more;
      more = continuation(words[stop - 1]!, words.slice(stop, Math.min(stop + 3, sentence.stop)));
    }
    const isDate = MONTHS.has(words[start]!.key) || MONTHS.has(words[stop - 1]!.key);
    if (isDate && stop < sentence.stop && YEAR.test(words[stop]!.key)) stop++;
    if (stop - start > 1 || !isAlpha(word.key)) figures.push({ start, stop });
  }
  return figures;
}

function isNumber({ key }: ScoredWord): boolean {
  return NUMBER_WORDS.has(key) || key === UNKNOWN_VALUE || /\d/.test(key);
}

/** Whether the word before a number says what it numbers: "May 3", "No. 1". */
function labels({ key, punctuation }: ScoredWord, number: ScoredWord): boolean {
  const isLabel = MONTHS.has(key) || (key === "no" && punctuation === ".");
  return isLabel && ["", "."].includes(punctuation) && /^\d/.test(number.key);
}

/** How many of the words ahead belong to the figure that so far ends with `last`. */
function continuation(last: ScoredWord, ahead: readonly ScoredWord[]): number {
  const [next, second] = ahead;
  if (!next || !MARKS_WITHIN.has(last.punctuation)) return 0;
  const [numeric, { key }] = [isNumber(last), next];
  // "1.5 million", "(555) 010", "$9/month"
  if (numeric && (isNumber(next) || UNITS.has(key) || MONTHS.has(key))) return 1;
  const isContent = !FUNCTION_WORDS.has(key) && !DAYS.has(key) && !last.punctuation;
  if (second && !(last.punctuation || next.punctuation)) {
    // "9 am to 5 pm"
    if (key === "to" && (numeric || UNITS.has(last.key)) && isNumber(second)) return 2;
    if (key === "out" && second.key === "of" && numeric && isNumber(ahead.at(-1)!)) return 3;
    const isRatio = ["for", "in", "of"].includes(key) && isDigits(last.key) && isDigits(second.key);
    if (isRatio && !UNITS.has(ahead.at(-1)!.key)) return 2; // "2 for 1"
    // "$15 a month", "3 business days"
    if (UNITS.has(second.key) && (["a", "an", "per"].includes(key) || (numeric && isContent)))
      return 2;
  }
  return isContent && COUNT.test(last.key) && hasTag(next, "NN") ? 1 : 0;
}
