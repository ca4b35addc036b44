/** Find short lists, whose items are treated alike. */

import type { ScoredText, ScoredWord } from "../model/scored.js";
import { indices, type Range, runs } from "../ranges.js";
import { splitAtSpaces, splitLines } from "../text/characters.js";
import { DETERMINERS, FUNCTION_WORDS, hasTag, LIST_LINKS, OPEN_ENDS } from "./lexicon.js";

const MOST_ITEMS = 8;
const MOST_LINES = 6;
const MOST_ITEM_WORDS = 3;
const LINK_MARKS = new Set(["&", "+", "/", ",&"]);
const MARKS = new Set([...LINK_MARKS, ",", ";", "|", "•", "·"]);

/** A stretch of a sentence between commas or links. */
interface Part extends Range {
  /** A link such as "and" stands before it. */
  isLinked: boolean;
}

/** The items of each list in a sentence: "red, green and blue", "tea or coffee". */
export function findLists(words: readonly ScoredWord[], sentence: Range): Range[][] {
  const parts = findParts(words, sentence);
  const lists = [];
  let first = 0;
  while (first < parts.length - 1) {
    let last = first + 1;
    for (; last + 1 < parts.length && isItem(words, parts[last]!); last++) {
      if (parts[last]!.isLinked && !parts[last + 1]!.isLinked) break;
    }
    const closing = parts[last]!;
    // The first and last items run on into the sentence; those between stand alone.
    const items = [
      itemAtEnd(words, parts[first]!),
      ...parts.slice(first + 1, last),
      closing.isLinked || isItem(words, closing) ? itemAtStart(words, closing) : undefined,
    ].filter((item) => item !== undefined);
    const isPair = items.length === 2 && closing.isLinked && areAlike(words, items[0]!, items[1]!);
    if (isPair || (items.length > 2 && items.length <= MOST_ITEMS)) lists.push(items);
    first = last;
  }
  return lists;
}

/** The lines of each short list that has bullets or numbers. */
export function findListedLines(scored: ScoredText): Range[][] {
  return runs(scored.sentences, (sentence) => hasBullet(scored, sentence))
    .filter(({ key: listed, items }) => listed && items.length > 1 && items.length <= MOST_LINES)
    .map(({ items }) => items);
}

/** Whether it starts a line, after a mark or a number and a space. */
function hasBullet({ text, words }: ScoredText, sentence: Range): boolean {
  const first = words.slice(sentence.start, sentence.stop).find((word) => word.selectable);
  if (!first) return false;
  const lines = splitLines(text.slice(words[sentence.start - 1]?.end ?? 0, first.start + 1));
  const startsLine = lines.length > 1 || sentence.start === 0;
  return startsLine && splitAtSpaces(lines.at(-1) ?? "").length > 1;
}

function findParts(words: readonly ScoredWord[], sentence: Range): Part[] {
  const parts = [];
  let [start, isLinked] = [sentence.start, false];
  for (const index of indices(sentence)) {
    const word = words[index]!;
    if (LIST_LINKS.has(word.key)) {
      if (start < index) parts.push({ start, stop: index, isLinked });
      [start, isLinked] = [index + 1, true];
    } else if (MARKS.has(word.punctuation)) {
      parts.push({ start, stop: index + 1, isLinked });
      [start, isLinked] = [index + 1, LINK_MARKS.has(word.punctuation)];
    }
  }
  if (parts.length && start < sentence.stop) parts.push({ start, stop: sentence.stop, isLinked });
  return parts;
}

function isItem(words: readonly ScoredWord[], part: Part): boolean {
  const own = words.slice(part.start, part.stop).filter((word) => !DETERMINERS.has(word.key));
  if (!own.length || own.length > MOST_ITEM_WORDS) return false;
  return !FUNCTION_WORDS.has(own[0]!.key) && !FUNCTION_WORDS.has(own.at(-1)!.key);
}

function itemAtEnd(words: readonly ScoredWord[], { stop }: Part): Range | undefined {
  return FUNCTION_WORDS.has(words[stop - 1]!.key) ? undefined : { start: stop - 1, stop };
}

/** Its first content word, with the noun that this describes: "a [hat]", "[cold beer]". */
function itemAtStart(words: readonly ScoredWord[], part: Part): Range | undefined {
  const start = indices(part).find((index) => !DETERMINERS.has(words[index]!.key)) ?? part.stop;
  if (start === part.stop - 1 && OPEN_ENDS.has(words[start]!.key)) return undefined; // "and more"
  let stop = start;
  for (const word of words.slice(start, Math.min(part.stop, start + MOST_ITEM_WORDS))) {
    if (FUNCTION_WORDS.has(word.key)) break;
    stop++;
    if (word.punctuation || !hasTag(word, "JJ", "CD", "VBN")) break;
  }
  return start < stop ? { start, stop } : undefined;
}

/** Whether they are of one word class, unlike in "work hard and dream big". */
function areAlike(words: readonly ScoredWord[], one: Range, other: Range): boolean {
  const wordClass = words[one.stop - 1]!.tag?.slice(0, 2) ?? "";
  return words.slice(other.start, other.stop).some((word) => hasTag(word, wordClass));
}
