/** Find what a program will read later: template fields, format codes, mentions and tags. */

import type { Replacement } from "./folding.js";
import { bounds, either, r } from "./patterns.js";
import { STAND_INS } from "./tables.js";

// Folding leaves neither character in a text, so both are free to stand for a placeholder.
/** Stands for one that is read but never marked. It is a letter, so `<@U1>'s` stays one word. */
export const OPAQUE = "ª";
/** Stands for one that no reader will see as words. The model is not shown it. */
export const SILENT = "\x01";
/** What the model reads where nothing tells the value. It has no letter case, and fits anywhere. */
export const UNKNOWN_VALUE = "x";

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
);
// Mentions, links, dates and emoji as Slack and Discord write them.
const CHAT_CODE = r`<(?:[@#!]|[at]?:|https?:|mailto:)[^ \t-\r<>][^<>\n]{0,999}>`;
const PLACEHOLDER = new RegExp(`(?<markup>${MARKUP})|${FIELD}|(?<chat>${CHAT_CODE})`, "gu");
// A template's logic and comments: {% if %}, {{#each}}, {{else}}, <% end %>, *|END:IF|*.
const LOGIC = /^(?:\{+[%#/^!<>\\]|<%[^=-]|<\?[^=]|\W+(?:if|else|elseif|end)\b)/i;
const NAME_PARTS = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g;
const NUMBER_FORMAT = /^(?:%[^a-zA-Z(]*(?:\(.*\)[^a-zA-Z]*)?l*[dfiu]|\{.*:[,.0-9]*[df]\})$/s;

/** Each placeholder's range, with what the model reads in its place. */
export function placeholders(text: string): Replacement[] {
  return Array.from(text.matchAll(PLACEHOLDER), (match) => ({
    ...bounds(match),
    text: standIn(match),
  }));
}

/** A value that fits the field's name, as "$20" fits `{{ order.total }}`, or else its code. */
function standIn({ 0: field, groups, input, index }: RegExpExecArray): string {
  if (groups?.markup || LOGIC.test(field)) return SILENT;
  if (groups?.chat) return OPAQUE;
  for (const part of (field.match(NAME_PARTS) ?? []).reverse()) {
    const value = STAND_INS.get(part.toLowerCase());
    if (value) return /[£€¥₹$]/.test(input[index - 1] ?? "") ? value.replace("$", "") : value;
  }
  if (NUMBER_FORMAT.test(field)) return STAND_INS.get("number")!;
  return field.startsWith("[") ? OPAQUE : UNKNOWN_VALUE; // a caption's [Music] is no value
}
