/** Slack's and WhatsApp's `*bold*`, which has no escapes and renders only between words. */

import type { Mark } from "../selection/spans.js";
import { SPACE, UNSPACED, WORD } from "../text/characters.js";
import { bounds, covered, either, matchesAt, matchesWithin, r } from "../text/patterns.js";
import { escapeAngles } from "./escapes.js";

// Code, the text's own bold, and a link with whatever sticks to it.
const NO_MARKERS_INSIDE = new RegExp(
  either(
    "```[^`]+```|`[^`\n]+`",
    r`(?<![${WORD}*])\*[^${SPACE}*][^*\n]*\*`,
    r`(?:://|[Ww]{3}\.)[^${SPACE}]+`,
  ),
  "gu",
);
const STICKS_BEFORE = /(?<=[\p{L}\p{N}*]|\p{L}\p{M})/uy;
const STICKS_AFTER = /[\p{L}\p{N}*]|(?<=\p{L})\p{M}/uy;
// Not <!here> and <!channel>: a user's text must not be able to call everyone.
const SLACK_MENTION = /(<(?:[@#]|!subteam\^)[A-Z0-9]{1,32}(?:\|[^<>&\n]{0,99})?>)/u;

/** The marks, less each word around which a `*` would show as a star. */
export function* renderable(text: string, marks: readonly Mark[]): Generator<Mark> {
  const isBlocked = covered(NO_MARKERS_INSIDE, text);
  for (const mark of marks) {
    let part: Mark | undefined;
    for (const word of matchesWithin(UNSPACED, text, mark)) {
      const { start, end } = bounds(word);
      const stuck = matchesAt(STICKS_BEFORE, text, start) || matchesAt(STICKS_AFTER, text, end);
      if (!(stuck || word[0].includes("*") || isBlocked({ start, end }))) {
        part = { ...mark, start: part?.start ?? start, end };
      } else if (part) {
        yield part;
        part = undefined;
      }
    }
    if (part) yield part;
  }
}

/** Escape `&`, `<` and `>`, except in a mention of a person, a group or a channel. */
export function escapeForSlack(text: string): string {
  const parts = text.split(SLACK_MENTION);
  return parts.map((part, index) => (index % 2 ? part : escapeAngles(part))).join("");
}
