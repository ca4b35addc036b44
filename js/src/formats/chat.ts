/** Slack's and WhatsApp's `*bold*`, which has no escapes and renders only between words. */

import type { Mark } from "../selection/spans.js";
import { SPACE, UNSPACED, WORD } from "../text/characters.js";
import { bounds, covered, either, matchesAt, matchesWithin, r } from "../text/patterns.js";
import { placeholders } from "../text/placeholders.js";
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
const SLACK_SYNTAX = new RegExp(
  either(
    // Not <!here> and <!channel>, nor a link under another label: a user's text must not be able
    // to call everyone or to disguise a link.
    r`<(?:[@#]|!subteam\^)[A-Z0-9]{1,32}(?:\|[^<>&\n]{0,99})?>`,
    r`<(https?://|mailto:|tel:)([^${SPACE}<>|]+)(?:\|\1?\2)?>|&(?:amp|lt|gt);|[&<>]`,
  ),
  "gu",
);

/** The marks, less each word around which a `*` would show as a star. */
export function* renderable(text: string, marks: readonly Mark[]): Generator<Mark> {
  const isBlocked = covered(NO_MARKERS_INSIDE, text);
  const unbroken = text.split(""); // a placeholder is one word, even with spaces in it
  for (const { start, end } of placeholders(text)) {
    for (let at = start; at < end; at++) if (text[at] === " ") unbroken[at] = "_";
  }
  text = unbroken.join("");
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

/** Escape `&`, `<` and `>`, except where Slack wrote them: a mention, a link or `&amp;`. */
export function escapeForSlack(text: string): string {
  return text.replace(SLACK_SYNTAX, (found) => (found.length > 1 ? found : escapeAngles(found)));
}
