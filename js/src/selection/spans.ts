/** Merge the selected phrases into spans. */

import type { ScoredText } from "../model/scored.js";
import { indices } from "../ranges.js";
import type { Reason } from "../results.js";
import { LINE_BREAK } from "../text/characters.js";
import { fold } from "../text/folding.js";
import type { Bounds } from "../text/patterns.js";
import { type Phrase, PREFERRED, REQUIRED } from "./phrases.js";

export type Taken = Map<Phrase, Reason>;

const LEVELS_FROM = [0, 0.4, 0.6];
const STRONGEST_FIRST: Reason[] = ["always", "preferred", "model", "negation", "list"];
const CALLERS_REASONS: Record<number, Reason> = { [REQUIRED]: "always", [PREFERRED]: "preferred" };
const ANY_LINE_BREAK = new RegExp(`[${LINE_BREAK}]`);

/** A span, with its words' highest probability. */
export interface Mark extends Bounds {
  probability: number;
  reason: Reason;
}

export function level(mark: Mark): number {
  return LEVELS_FROM.filter((least) => mark.probability >= least).length;
}

/** A span runs on across spaces, and across a phrase's own punctuation, but not across lines. */
export function merge(scored: ScoredText, taken: Taken): Mark[] {
  const marks: Mark[] = [];
  let previous: number | undefined;
  for (const [phrase, cause] of [...taken].sort(([a], [b]) => a.start - b.start)) {
    const reason = CALLERS_REASONS[phrase.priority] ?? cause;
    for (const index of indices(phrase)) {
      const { start, end, probability, selectable } = scored.words[index]!;
      if (!selectable) continue;
      if (previous === index - 1 && runsOn(scored, previous, { inPhrase: index > phrase.start })) {
        const left = marks.at(-1)!;
        left.end = end;
        left.probability = Math.max(left.probability, probability);
        left.reason = STRONGEST_FIRST.find((one) => one === left.reason || one === reason)!;
      } else {
        marks.push({ start, end, probability, reason });
      }
      previous = index;
    }
  }
  return marks.map((mark) => withBrackets(scored.text, mark));
}

/** Whether this word and the next would be one span. */
export function runsOn(
  { text, words }: ScoredText,
  index: number,
  { inPhrase = false } = {},
): boolean {
  const [left, right] = [words[index]!, words[index + 1]!];
  const gap = text.slice(left.end, right.start);
  if (gap !== " " && !inPhrase && /[^ ]/.test(fold(gap).text)) return false;
  // An item of `words` can hold a line break too.
  return !ANY_LINE_BREAK.test(text.slice(left.start, right.end));
}

/** Take in the bracket whose partner is inside: "(555) 010-0199". */
function withBrackets(text: string, mark: Mark): Mark {
  const inside = text.slice(mark.start, mark.end);
  const unclosed = inside.split("(").length - inside.split(")").length;
  if (text[mark.start - 1] === "(" && unclosed < 0) return { ...mark, start: mark.start - 1 };
  if (text[mark.end] === ")" && unclosed > 0) return { ...mark, end: mark.end + 1 };
  return mark;
}
