/** Find figures: a number with its unit, a price, a date, a time, a range or a code. */

import type { ScoredWord } from "../model/scored.js";
import { indices, type Range } from "../ranges.js";
import { isLower } from "../text/characters.js";
import {
  DAYS,
  FIGURE_LINKS,
  FUNCTION_WORDS,
  hasTag,
  MONTHS,
  NUMBER_LABELS,
  NUMBER_WORDS,
  PERIODS,
  UNITS,
} from "./lexicon.js";

const YEAR = /^(?:19|20)\d\d$/;
// A number that can count things, which a year, a price or a time cannot.
const COUNT = /^(?:(?!(?:19|20)\d\d$)\d[^a-z:$€£]*|\d+(?:st|nd|rd|th|k|m|x))$/;
const MARKS_BETWEEN_NUMBERS = new Set(["", ")", "-", "--", "/", "×"]);
const MARKS_BEFORE_UNITS = new Set(["/", "°"]);
const LOOK_AHEAD = 3;

export function findFigures(words: readonly ScoredWord[], sentence: Range): Range[] {
  const figures = [];
  let stop = sentence.start;
  for (const index of indices(sentence)) {
    const word = words[index]!;
    if (index < stop || !isNumber(word)) continue;
    const mayBeLabelled = index > stop;
    // After a name, a number is more often a model's than a count: "Air Max 90 drops".
    const mayCount = !(index > sentence.start + 1 && endsName(words[index - 1]!));
    stop = index;
    for (let more = 1; more; ) {
      stop += more;
      const following = words.slice(stop, Math.min(stop + LOOK_AHEAD, sentence.stop));
      more = continuation(words[stop - 1]!, following, { mayCount });
    }
    const alone = stop === index + 1;
    const start = mayBeLabelled && labels(words[index - 1]!, word, { alone }) ? index - 1 : index;
    if (stop < sentence.stop && takesYear(words.slice(start, stop), words[stop]!)) stop++;
    if (stop - start > 1 || !NUMBER_WORDS.has(word.key)) figures.push({ start, stop });
  }
  return figures;
}

export function isBareNumber(word: ScoredWord): boolean {
  return /^\d[\d.,]*$/.test(word.key);
}

function isNumber(word: ScoredWord): boolean {
  return word.selectable && (NUMBER_WORDS.has(word.key) || /\d/.test(word.key));
}

function isNoun(word: ScoredWord): boolean {
  return word.tag === "NN" || word.tag === "NNP";
}

function endsName(word: ScoredWord): boolean {
  return isNoun(word) && !word.punctuation && !isLower(word.form);
}

/** Whether the word before a number says what it numbers: "May 3", "No. 1", "gate 12". */
function labels(before: ScoredWord, number: ScoredWord, { alone }: { alone: boolean }): boolean {
  if (!(before.selectable && /^\d/.test(number.key))) return false;
  if (NUMBER_LABELS.has(before.key) || MONTHS.has(before.key)) {
    return before.punctuation === "" || before.punctuation === ".";
  }
  const isThing = isNoun(before) && !before.punctuation;
  return isThing && alone && isBareNumber(number);
}

/** As in "9 May 2027" and "May 9, 2027". */
function takesYear(figure: readonly ScoredWord[], following: ScoredWord): boolean {
  const isNext = ["", ","].includes(figure.at(-1)!.punctuation) && YEAR.test(following.key);
  return isNext && figure.some((word) => MONTHS.has(word.key));
}

/** How many of the following words belong to the figure that so far ends with `last`. */
function continuation(
  last: ScoredWord,
  following: readonly ScoredWord[],
  { mayCount }: { mayCount: boolean },
): number {
  const [next] = following;
  if (!next) return 0;
  const numeric = isNumber(last);
  // "1.5 million", "(555) 010"
  if (numeric && MARKS_BETWEEN_NUMBERS.has(last.punctuation) && isNumber(next)) return 1;
  if (MARKS_BEFORE_UNITS.has(last.punctuation) && UNITS.has(next.key)) return 1; // "$9/month"

  const cut = following.findIndex(
    (w, i) => (following[i - 1] ?? last).punctuation || !w.selectable,
  );
  const [first, second, third] = cut < 0 ? following : following.slice(0, cut);
  if (!first) return 0;
  if (second) {
    if (["a", "an", "per"].includes(first.key) && PERIODS.has(second.key)) return 2; // "$15 a month"
    if (first.key === third?.key) return 0; // "34% year on year"
    if (first.key === "out" && second.key === "of" && numeric && third && isNumber(third)) return 3;
    // "9 am to 5 pm"
    if (first.key === "to" && (numeric || UNITS.has(last.key)) && isNumber(second)) return 2;
    if (FIGURE_LINKS.has(first.key) && !(third && UNITS.has(third.key))) {
      return isBareNumber(last) && isNumber(second) ? 2 : 0; // "2 for 1"
    }
  }
  if (numeric && (UNITS.has(first.key) || MONTHS.has(first.key))) return 1;
  // "3 business days"
  if (numeric && second && PERIODS.has(second.key) && !FUNCTION_WORDS.has(first.key)) return 2;
  if (!(mayCount && COUNT.test(last.key) && describes(first))) return 0;
  if (hasTag(first, "NN")) return 1; // "40 countries"
  return second && hasTag(second, "NN") ? 2 : 0; // "5 easy steps"
}

function describes(word: ScoredWord): boolean {
  return hasTag(word, "NN", "JJ") && !DAYS.has(word.key) && !FUNCTION_WORDS.has(word.key);
}
