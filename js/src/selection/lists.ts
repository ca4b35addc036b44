/** Find lists and parallel clauses, whose items are treated alike. */

import type { ScoredText, ScoredWord } from "../model/scored.js";
import { indices, type Range, runs, size } from "../ranges.js";
import { isDigits, splitAtSpaces, splitLines } from "../text/characters.js";
import { DETERMINERS, FUNCTION_WORDS, hasTag, LIST_LINKS } from "./lexicon.js";

export const MOST_ITEMS = 8;
const MOST_ITEM_WORDS = 3;
const MODIFIERS = ["JJ", "CD", "VBN", "DT"];
const LINK_MARKS = new Set(["&", "+", "/", ",&"]);
const MARKS = new Set([...LINK_MARKS, ",", ";", "|", "•", "·"]);

/** The stretches between commas, and between links such as "and". */
export function findClauses(words: readonly ScoredWord[], sentence: Range): Range[] {
  const clauses: Range[] = [];
  let start = sentence.start;
  for (const index of indices(sentence)) {
    const isLink = LIST_LINKS.has(words[index]!.key);
    if (isLink || MARKS.has(words[index]!.punctuation)) {
      clauses.push({ start, stop: isLink ? index : index + 1 });
      start = index + 1;
    }
  }
  return [...clauses, { start, stop: sentence.stop }].filter(size);
}

/** The items of each list in a sentence: "red, green and blue", "tea or coffee". */
export function findLists(words: readonly ScoredWord[], clauses: readonly Range[]): Range[][] {
  const isContent = (index: number) => !FUNCTION_WORDS.has(words[index]!.key);
  const lists: Range[][] = [];
  let items: Range[] = [];
  for (const [number, clause] of clauses.slice(1).entries()) {
    const { stop } = clauses[number]!;
    // The first and last items run on into the sentence; those between stand alone.
    if (!items.length && isContent(stop - 1)) items = [{ start: stop - 1, stop }];
    const isLinked = stop < clause.start || LINK_MARKS.has(words[stop - 1]!.punctuation);
    const rest = indices(clause).filter((index) => !DETERMINERS.has(words[index]!.key));
    const [start, end] = [rest[0]!, rest.at(-1)!];
    const hasItem = rest.length > 0 && isContent(start) && words[end]!.key !== "more";
    const isShort = rest.length <= MOST_ITEM_WORDS && isContent(clause.stop - 1);
    if (hasItem && (isLinked || isShort)) {
      // After a link, "beer" or "cold beer".
      const noun = MODIFIERS.includes(words[start]!.tag!) ? (rest[1] ?? start) : start;
      items.push({ start, stop: (isLinked ? noun : end) + 1 });
    }
    const isLast =
      clause === clauses.at(-1) || (isLinked && !LIST_LINKS.has(words[clause.stop]!.key));
    if (isLast || !(hasItem && isShort)) {
      const isPair = items.length === 2 && isLinked && areAlike(words, items[0]!, items[1]!);
      if (items.length > 2 || isPair) lists.push(items);
      items = [];
    }
  }
  return lists;
}

/** Clauses that have the same word beside a number: "dial 1 for this, 2 for that". */
export function findParallels(words: readonly ScoredWord[], clauses: readonly Range[]): Range[][] {
  const alike = new Map<string, Set<Range>>();
  for (const clause of clauses) {
    const keys = words.slice(clause.start, clause.stop).map((word) => word.key);
    for (const [index, key] of keys.entries()) {
      if (!isDigits([...key].at(-1) ?? "")) continue;
      for (const beside of [`<${keys[index - 1] ?? ""}`, `>${keys[index + 1] ?? ""}`]) {
        alike.set(beside, (alike.get(beside) ?? new Set<Range>()).add(clause));
      }
    }
  }
  // That two clauses merely start or end with a number may be chance.
  return [...alike].flatMap(([beside, items]) =>
    items.size > (beside.length > 1 ? 1 : 2) ? [[...items]] : [],
  );
}

/** Runs of lines that start with a bullet or a number, and then a space. */
export function findListedLines({ text, words, sentences }: ScoredText): Range[][] {
  const isListed = ({ start, stop }: Range) => {
    const first = words.slice(start, stop).find((word) => word.form) ?? words[start]!;
    const lines = splitLines(text.slice(words[start - 1]?.end ?? 0, first.start + 1));
    return (lines.length > 1 || start === 0) && splitAtSpaces(lines.at(-1) ?? "").length > 1;
  };
  return runs(sentences, isListed).flatMap(({ key, items }) => (key ? [items] : []));
}

/** Whether they are of one word class, unlike in "work hard and dream big". */
function areAlike(words: readonly ScoredWord[], one: Range, other: Range): boolean {
  const { punctuation, tag } = words[one.stop - 1]!;
  return punctuation !== "," && hasTag(words[other.stop - 1]!, (tag ?? "").slice(0, 2));
}
