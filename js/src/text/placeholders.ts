/** Find what a program will read later: template fields, format codes, mentions and tags. */

import type { Replacement } from "./folding.js";
import { bounds, either, r } from "./patterns.js";

// Folding leaves neither character in a text, so both are free to stand for a placeholder.
/** Stands for one that becomes words. It is a letter, so `{name}'s` and `{n}th` stay one word. */
export const VALUE = "ª";
/** Stands for one that no reader will see as words. The model is not shown it. */
export const SILENT = "\x01";

const NAME = r`[A-Za-z_]\w{0,63}`;
const MARKUP = either(
  r`</?[A-Za-z][\w.-]{0,31}(?: [^<>=\n]{1,99}=[^<>\n]{1,999})? ?/?>`, // an HTML tag
  r`</?\d{1,2}/?>|<!--[^<>\n]{0,299}>`,
  r`(?<![A-Za-z0-9]):[\w+-]{1,63}:|:[a-z][a-z0-9_+-]{1,63}:(?!\w)`, // :tada:, but not 9:30:00
);
const FIELD = either(
  // Braces nest three deep in {{{raw}}} and in {n, plural, one {{n} day} other {{n} days}}.
  r`[$#%]?\{(?:[^{}\n]|\{(?:[^{}\n]|\{[^{}\n]{0,299}\}){0,299}\}){0,299}\}`,
  r`<%(?:[^<\n]|<(?!%)){1,299}?%>|<\?[^<\n]{1,299}?\?>|<<[\w .-]{1,64}>>`,
  r`\[\[[^\[\]\n]{1,99}\]\]|\*\|[^|\n]{1,99}\|\*`,
  r`\[[A-Za-z]\w{1,63}(?: \w{1,32}){0,2}\](?!\()`, // [Your Name], and a caption's [Music]
  r`(?<![\w$#@])[$]${NAME}(?:\.${NAME}){0,4}`, // $name, but not Ke$ha or f#$king
  r`[$\\]\([A-Za-z_][\w.]{0,63}\)`, // $(name), \(name)
  r`(?<![^ \t-\r]):[a-z]\w{2,63}`, // :name
  // After a digit, % means per cent.
  r`(?<![\d%])%%?[A-Za-z_]\w{1,63}%%?`, // %NAME%
  r`(?<![\d%])%(?:\d{1,2}\$|\([\w.]{1,64}\))?[-+#,]?\d{0,3}(?:\.\d{1,2})?l{0,2}[sdifuxXcegr@]`,
  r`(?<![\d%])%\d{1,2}`,
  // Mentions, links, dates and emoji as Slack and Discord write them.
  r`<(?:[@#!]|[at]?:|https?:|mailto:)[^ \t-\r<>][^<>\n]{0,999}>`,
);
const PLACEHOLDER = new RegExp(`(?<markup>${MARKUP})|${FIELD}`, "gu");
// A template's logic and comments: {% if %}, {{#each}}, {{else}}, <% end %>, *|END:IF|*.
const LOGIC = /^(?:\{+[%#/^!\\]|<%[^=-]|\W+(?:if|else|elseif|end)\b)/i;

/** Each placeholder's range, with the character that stands for it. */
export function placeholders(text: string): Replacement[] {
  return Array.from(text.matchAll(PLACEHOLDER), (match) => ({
    ...bounds(match),
    text: match.groups?.markup || LOGIC.test(match[0]) ? SILENT : VALUE,
  }));
}
