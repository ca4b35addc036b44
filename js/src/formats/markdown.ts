/**
 * Write text as Markdown that reads back as that text, with the given ranges in bold.
 *
 * The result holds for CommonMark, and for GitHub's dialect, which also makes links of bare URLs.
 */

import { SPACE, WORD } from "../text/characters.js";
import {
  type Bounds,
  bounds,
  covered,
  either,
  matchesAt,
  matchesWithin,
  r,
} from "../text/patterns.js";
import { placeholders } from "../text/placeholders.js";
import { URL_TAIL } from "../text/words.js";

// The `m` flag would also take a carriage return for the end of a line.
const LINE_START = r`(?<![^\n])`;
const LINE_END = r`(?![^\n])`;

const REFERENCE_NAME = `#?[${WORD}]{1,32};`;
// An underscore between two letters or digits is never syntax.
const EMPHASIS_OR_CODE = r`[\\\x60*~]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|&(?=${REFERENCE_NAME})`;
const INLINE_SYNTAX = new RegExp(r`${EMPHASIS_OR_CODE}|[\[\]<>|]`, "gu");
const CHANGES_TEXT = new RegExp(EMPHASIS_OR_CODE, "gu");
const HTML_OR_LINK = new RegExp(r`<[A-Za-z/!?]|<[^${SPACE}<>@]{1,64}@|\][(:]`, "u");
const BLOCK_START = new RegExp(
  LINE_START +
    either(
      r`\p{Nd}{1,9}(?=[.)](?:[${SPACE}]|$))`,
      `(?=#{1,6}(?:[${SPACE}]|$)|[-+](?:[${SPACE}:-]|$)|=|:-)`,
    ),
  "gu",
);
// Parsers strip white space at a line's ends, and turn a carriage return into a line feed.
// Control characters are left as they are, because parsers refuse references to them.
const STRIPPED = r`[^\P{White_Space}\n\v\x85]`;
const FRAGILE_SPACE = new RegExp(
  r`\r|${LINE_START}${STRIPPED}|${STRIPPED}${LINE_END}|^\n|\n$`,
  "gu",
);

const LINK_START = r`(?<![A-Za-z])(?:(?:[Hh][Tt][Tt][Pp][Ss]?|[Ff][Tt][Pp]):(?=//)|www\.)`;
const LINK = new RegExp(r`${LINK_START}(?<rest>(?=(?://)?[\p{L}\p{N}])${URL_TAIL})?`, "gu");
// GitHub takes all of this for the link, backslashes and markers included, and then trims its end.
const LINK_ON_GITHUB = new RegExp(r`${LINK_START}[^ \n]*[ \n]?`, "g");
const DECODED_IN_ANGLES = new RegExp(`[%${SPACE}]|&${REFERENCE_NAME}|xn--`, "u");

// White space or punctuation. GitHub counts no symbol outside ASCII, such as an emoji.
const LETS_MARKER_STAND = r`\p{P}\p{Zs}$+<=>^\x60|~\t\n\f\r`;
const HINDERS_OPENING = new RegExp(`(?<=[^${LETS_MARKER_STAND}])`, "uy");
const HINDERS_CLOSING = new RegExp(`[^${LETS_MARKER_STAND}]`, "uy");
const FIRST_TO_LAST_LETTER = new RegExp(
  r`[^${LETS_MARKER_STAND}\p{S}](?:.*[^${LETS_MARKER_STAND}\p{S}])?`,
  "gsu",
);

/** `ranges` are in order, and none holds a line break. */
export function toMarkdown(text: string, ranges: readonly Bounds[]): string {
  const written = text.split(""); // what is written for each code unit
  for (const match of text.matchAll(INLINE_SYNTAX)) written[match.index] = `\\${match[0]}`;
  for (const { start, end } of unescapedPlaceholders(text)) {
    for (let at = start; at < end; at++) written[at] = text[at]!;
  }
  for (const { index } of text.matchAll(FRAGILE_SPACE)) {
    written[index] = `&#${text.charCodeAt(index)};`;
  }
  for (const bold of boldRanges(text, ranges)) {
    written[bold.start] = `**${written[bold.start]}`;
    written[bold.end - 1] += "**";
  }
  for (const match of text.matchAll(LINK_ON_GITHUB)) {
    const link = bounds(match);
    if (written.slice(link.start, link.end).join("") !== match[0]) closeLinks(text, written, link);
  }
  return keepLines(written.join(""));
}

/** Whether a placeholder, such as `*|NAME|*`, would render as Markdown if it were left in. */
export function hasSyntaxInPlaceholder(text: string): boolean {
  return unescapedPlaceholders(text).some((found) => matchesWithin(CHANGES_TEXT, text, found)[0]);
}

/** The ranges as `**` can show them. One that it cannot show is left out. */
export function boldRanges(text: string, ranges: readonly Bounds[]): Bounds[] {
  const touchesLink = covered(LINK, text);
  return ranges
    .flatMap((range) => boldRange(text, range) ?? [])
    .filter((bold) => !touchesLink(bold));
}

/**
 * The part of a range that `**` can make bold, if any.
 *
 * `**` with punctuation inside it and a letter outside is no marker, so it moves inwards.
 */
function boldRange(text: string, range: Bounds): Bounds | undefined {
  const startMoves = matchesAt(HINDERS_OPENING, text, range.start);
  const endMoves = matchesAt(HINDERS_CLOSING, text, range.end);
  if (!startMoves && !endMoves) return range;
  const [inner] = matchesWithin(FIRST_TO_LAST_LETTER, text, range).map(bounds);
  if (!inner) return undefined;
  const [start, end] = [(startMoves ? inner : range).start, (endMoves ? inner : range).end];
  const isCut = placeholders(text.slice(range.start, range.end)).some(
    (field) => range.start + field.start < start || range.start + field.end > end,
  );
  return isCut ? undefined : { start, end };
}

/** A backslash would hide a placeholder from its program. But none may become HTML or a link. */
function unescapedPlaceholders(text: string): Bounds[] {
  return placeholders(text).filter(
    ({ start, end }) => !HTML_OR_LINK.test(text.slice(start, end + 1)),
  );
}

/** Put brackets around the links of a range, so that nothing else is taken for part of one. */
function closeLinks(text: string, written: string[], range: Bounds): void {
  for (const link of matchesWithin(LINK, text, range)) {
    const [url, { start, end }] = [link[0], bounds(link)];
    const hasScheme = !url.startsWith("www.");
    written.fill("", start, end);
    if (!link.groups?.rest) {
      written[start] = `${url.slice(0, -1)}\\${url.at(-1)}`; // it only begins like one
    } else if (hasScheme && !DECODED_IN_ANGLES.test(url)) {
      written[start] = `<${url}>`;
    } else {
      const label = url.replace(INLINE_SYNTAX, "\\$&");
      const target = url.replaceAll("&", "&amp;").replaceAll("\\", "\\\\");
      written[start] = `[${label}](<${hasScheme ? "" : "http://"}${target}>)`;
      if (written[start - 1] === "!") written[start - 1] = "\\!"; // it would make an image
    }
  }
}

/** End each line with a hard break. A new paragraph would lose the number of blank lines. */
function keepLines(markdown: string): string {
  const lines = markdown.replace(BLOCK_START, "$&\\").split("\n");
  const last = lines.pop();
  return lines.map((line) => (line ? `${line}  \n` : "\\\n")).join("") + last;
}
