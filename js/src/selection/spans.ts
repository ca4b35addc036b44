/** Merge the selected words into spans. */

import type { ScoredText, ScoredWord } from "../model/scored.js";
import { indices } from "../ranges.js";
import { LINE_BREAK } from "../text/characters.js";
import { fold } from "../text/folding.js";
import type { Bounds } from "../text/patterns.js";
import type { Phrase } from "./phrase.js";

const LEVELS_FROM = [0, 0.4, 0.6];
const ANY_LINE_BREAK = new RegExp(`[${LINE_BREAK}]`);

/** A span, with its words' highest probability. */
export interface Mark extends Bounds {
  probability: number;
}

export function level(mark: Mark): number {
  return LEVELS_FROM.filter((least) => mark.probability >= least).length;
}

/** A span runs on across spaces, and across a phrase's own punctuation, but not across lines. */
export function merge(
  { text, words }: ScoredText,
  selected: readonly number[],
  phrases: readonly Phrase[],
): Mark[] {
  const inner = new Set(phrases.flatMap((phrase) => indices(phrase).slice(1)));
  const marks: Mark[] = [];
  let previous: ScoredWord | undefined;
  for (const index of selected) {
    const word = words[index]!;
    const inPhrase = inner.has(index) && previous === words[index - 1];
    if (previous && runsOn(text, previous, word, { inPhrase })) {
      const { start, probability } = marks.pop()!;
      marks.push({ start, end: word.end, probability: Math.max(probability, word.probability) });
    } else {
      marks.push({ start: word.start, end: word.end, probability: word.probability });
    }
    previous = word;
  }
  return marks.map((mark) => balanced(text, mark));
}

function runsOn(text: string, left: Bounds, right: Bounds, { inPhrase }: { inPhrase: boolean }) {
  const gap = text.slice(left.end, right.start);
  if (gap !== " " && !inPhrase && /[^ ]/.test(fold(gap).text)) return false;
  // An item of `words` can hold a line break of its own.
  return !ANY_LINE_BREAK.test(text.slice(left.start, right.end));
}

/** Take in the bracket whose partner is inside: "(555) 010-0199". */
function balanced(text: string, mark: Mark): Mark {
  const inside = text.slice(mark.start, mark.end);
  const unclosed = inside.split("(").length - inside.split(")").length;
  if (text[mark.start - 1] === "(" && unclosed < 0) return { ...mark, start: mark.start - 1 };
  if (text[mark.end] === ")" && unclosed > 0) return { ...mark, end: mark.end + 1 };
  return mark;
}
