/** Find what each negation bears on, so that a skimmer does not read the opposite. */

import type { ScoredText, ScoredWord } from "../model/scored.js";
import type { Range } from "../ranges.js";
import { isDigits, splitAtSpaces, splitLines } from "../text/characters.js";
import {
  AUXILIARIES,
  CLAUSE_STARTS,
  FUNCTION_WORDS,
  NEGATIONS,
  NEGATIONS_BEFORE_TO,
  PRONOUNS,
} from "./lexicon.js";

const CLAUSE_MARK = /[-,;()|]/;
const VERB_NEGATION = /(not|n'?t|never)$/;

export interface Negation {
  place: number;
  /** The negating word with the first word that it bears on: "do not drink". */
  core: Range;
  /** The words that would mislead without it. */
  scope: Range;
}

type Gap = "space" | "comma" | "colon" | "line" | "item" | "end";

/** `inList` holds the words after which a comma parts a list's items, and no clauses. */
export function findNegations(
  { text, words, sentences }: ScoredText,
  inList: ReadonlySet<number>,
): Negation[] {
  const key = (index: number) => words[index]?.key ?? "";
  const places = [...words.keys()].filter(
    (index) =>
      (NEGATIONS.has(key(index)) &&
        !(words[index]!.punctuation === "." && isDigits(key(index + 1)))) ||
      (NEGATIONS_BEFORE_TO.has(key(index)) && key(index + 1) === "to"),
  );
  const starts = new Set(sentences.map((sentence) => sentence.start));

  /** What stands before this word. */
  function gap(index: number): Gap {
    const [before, word] = [words[index - 1]!, words[index]!];
    if (before.punctuation.includes(":")) return "colon";
    if (!starts.has(index)) {
      return CLAUSE_MARK.test(before.punctuation) && !inList.has(index - 1) ? "comma" : "space";
    }
    const between = text.slice(before.end, word.start);
    const isBare = between && !splitAtSpaces(between).length && word.form;
    // As good as a colon: a list follows, or the negation stands alone.
    if (!before.punctuation && (NEGATIONS.has(before.key) || !isBare)) return "colon";
    if (splitLines(`${between}.`).length !== 2) return "end";
    return isBare ? "line" : "item";
  }

  let stop = 0;
  return places.map((place, number) => {
    const hasTail = ["to", "longer"].includes(key(place + 1));
    // A negated verb turns its subject around too: "Smoking is not allowed".
    const hasSubject = hasTail || VERB_NEGATION.test(key(place));
    let start = place;
    while (hasSubject && start > stop && !PRONOUNS.has(key(start))) {
      const gaps = start === place ? ["space", "colon", "line"] : ["space"];
      if (!gaps.includes(gap(start)) || CLAUSE_STARTS.has(key(start - 1))) break;
      start--;
    }
    // A scope takes in the next negation, which then answers for what follows.
    stop = scopeStop(words, place, places[number + 1] ?? words.length - 1, gap);
    const hasDo = ["do", "does", "did"].includes(key(place - 1)) && gap(place) === "space";
    const core = { start: hasDo ? place - 1 : place, stop: place + (hasTail ? 2 : 1) };
    for (let index = place + 1; index < Math.min(place + 4, stop); index++) {
      if (words[index - 1]!.punctuation || starts.has(index) || !words[index]!.selectable) break;
      if (!FUNCTION_WORDS.has(key(index))) {
        core.stop = index + 1;
        break;
      }
    }
    return { place, core, scope: { start, stop } };
  });
}

/**
 * The end of the clause, or on a poster the end of the next line.
 *
 * A negation that still waits for its word, or has a colon after it, goes on through commas and a
 * list's lines: "Do not, on any account, open it", but not "No, we are open".
 */
function scopeStop(
  words: readonly ScoredWord[],
  place: number,
  last: number,
  gap: (index: number) => Gap,
): number {
  const word = words[place]!;
  const followsAuxiliary = AUXILIARIES.has(words[place - 1]?.key ?? "");
  let waits = !["no", "not"].includes(word.key) || followsAuxiliary || !word.punctuation;
  let [isOpen, lines] = [false, 0];
  for (let index = place + 1; index <= last; index++) {
    const [before, { key }] = [gap(index), words[index]!];
    isOpen ||= before === "colon" || (waits && before !== "space");
    if (before === "line") lines++;
    const isNewClause = ["comma", "item"].includes(before) || lines > 1 || CLAUSE_STARTS.has(key);
    if (before === "end" || (isNewClause && !isOpen)) return index;
    waits &&= FUNCTION_WORDS.has(key) || !key;
  }
  return last + 1;
}
