/** Wrap the selected spans in markup, while the user's text stays text. */

import { escaping, type Format, type Options } from "../options.js";
import type { Notice } from "../results.js";
import type { Mark } from "../selection/spans.js";
import { LINE_BREAK, SPACE, WORD } from "../text/characters.js";
import { bounds, matchesWithin, r } from "../text/patterns.js";
import { escapeForSlack, renderable } from "./chat.js";
import { escapeHtml, escapeXml, FORBIDDEN_IN_XML } from "./escapes.js";
import { boldRanges, hasSyntaxInPlaceholder, toMarkdown } from "./markdown.js";

type Loss = [pattern: RegExp, message: string];

const STRONG_FROM = 0.6;
const SSML_ATTRIBUTES =
  'version="1.0" xmlns="http://www.w3.org/2001/10/synthesis" xml:lang="en-US"';
const TRIMMED_LINE = new RegExp(`[^${SPACE}](?:[^${LINE_BREAK}]*[^${SPACE}])?`, "gu");
const CHAT_SYNTAX = new RegExp(r`\*|(?<![${WORD}])([_~\x60])(?![${SPACE}])[^_~\x60\n]+\1`, "u");
const XML_LOSS: Loss = [FORBIDDEN_IN_XML, "Control characters that XML forbids became spaces."];
const LOSSES: Record<Format | "xml", Loss> = {
  html: [/\0/, "HTML cannot carry the NUL character."],
  markdown: [
    /\0|(?:^|\n)[\v\x1c-\x1f\x85]|[\v\x1c-\x1f\x85](?:\n|$)/,
    "Markdown cannot carry NUL, nor a control character at a line's start or end.",
  ],
  xml: XML_LOSS,
  ssml: XML_LOSS,
  ssml_document: XML_LOSS,
  whatsapp: [CHAT_SYNTAX, "WhatsApp cannot escape the text's own *, _, ~ or `."],
  slack: [CHAT_SYNTAX, "Slack cannot escape the text's own *, _, ~ or `."],
};
const UNESCAPED_PLACEHOLDER = "A placeholder holds Markdown syntax: fill it in before you render.";
const MARK_NOT_SHOWN =
  "A span is not marked in full, because the format would show its marker as text.";

/** The text with its marks in the format or the markers of `options`, if they ask for any. */
export function render(text: string, marks: readonly Mark[], options: Options): string | undefined {
  const { markers, format } = options;
  if (markers) {
    const escapes = { none: unchanged, html: escapeHtml, xml: escapeXml };
    return wrap(text, marks, escapes[escaping(options)], () => markers);
  }
  if (!format) return undefined;
  const lines = trimmed(text, marks);
  switch (format) {
    case "markdown":
      return toMarkdown(text, lines);
    case "html":
      return wrap(text, lines, escapeHtml, () => ["<strong>", "</strong>"]);
    case "ssml":
      return `<speak>${wrap(text, lines, escapeXml, emphasisTags)}</speak>`;
    case "ssml_document":
      return `<speak ${SSML_ATTRIBUTES}>${wrap(text, lines, escapeXml, emphasisTags)}</speak>`;
    case "whatsapp":
      return wrap(text, renderable(text, lines), unchanged, () => ["*", "*"]);
    case "slack":
      return wrap(text, renderable(text, lines), escapeForSlack, () => ["*", "*"]);
  }
}

/** Say so where a reader of the markup would not get the text back, or not see a mark. */
export function formatWarnings(text: string, options: Options, marks: readonly Mark[]): Notice[] {
  const name = options.format ?? escaping(options);
  if (name === "none") return [];
  const [pattern, message] = LOSSES[name];
  const messages = text.search(pattern) >= 0 ? [message] : [];
  const lines = trimmed(text, marks);
  if (name === "markdown") {
    if (hasSyntaxInPlaceholder(text)) messages.push(UNESCAPED_PLACEHOLDER);
    if (boldRanges(text, lines).length < lines.length) messages.push(MARK_NOT_SHOWN);
  } else if (name === "whatsapp" || name === "slack") {
    const shown = [...renderable(text, lines)];
    const isWhole = lines.every(
      ({ start, end }, i) => shown[i]?.start === start && shown[i].end === end,
    );
    if (!isWhole) messages.push(MARK_NOT_SHOWN);
  }
  return messages.length ? [{ code: "lossy_format", message: messages.join(" ") }] : [];
}

/** Markers must not touch a space or span a line break, and a mark can hold both. */
function trimmed(text: string, marks: readonly Mark[]): Mark[] {
  return marks.flatMap((mark) =>
    matchesWithin(TRIMMED_LINE, text, mark).map((line) => ({ ...mark, ...bounds(line) })),
  );
}

function wrap(
  text: string,
  marks: Iterable<Mark>,
  escaped: (text: string) => string,
  markers: (mark: Mark) => readonly [string, string],
): string {
  let marked = "";
  let position = 0;
  for (const mark of marks) {
    const [opening, closing] = markers(mark);
    const [before, inside] = [text.slice(position, mark.start), text.slice(mark.start, mark.end)];
    marked += escaped(before) + opening + escaped(inside) + closing;
    position = mark.end;
  }
  return marked + escaped(text.slice(position));
}

function unchanged(text: string): string {
  return text;
}

function emphasisTags(mark: Mark): [string, string] {
  const level = mark.probability >= STRONG_FROM ? "strong" : "moderate";
  return [`<emphasis level="${level}">`, "</emphasis>"];
}
