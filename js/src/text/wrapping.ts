/** Tell lines that were only wrapped from the lines of a list or a poster, in a folded text. */

import { largest } from "../numbers.js";
import { characterCount, isTitle } from "./characters.js";
import { opensItem } from "./lists.js";
import { OFTEN_UNFINISHED_AFTER, UNFINISHED_AFTER } from "./tables.js";

/** Of the longest line: lines that were wrapped in a proportional font differ in length. */
const FULL_SHARE = 0.8;
/** From this length, a line may have been wrapped though its paragraph has no full stop. */
const LONG_LINE = 25;
const WIDE_PARAGRAPH = 40;
const WIDE_WITHOUT_CAPITALS = 55;
const WIDEST_LINE = 132;
const TITLE_SHARE = 0.7;

const SENTENCE_END = /[.!?]["')\]]{0,3}$/;
// Not "iPhone", nor an address.
const LOWER_CASE_WORD = /^["'(]?\p{Ll}{1,32}(?![\p{L}\p{N}@]|[.:][^ "')])/u;

/** Put a space for each line break that only wraps a paragraph, or an item of a list. */
export function unwrap(text: string): string {
  const lines = text.split("\n");
  const trimmed = lines.map((line) => line.trim());
  const goesOn = blocks(trimmed).flatMap((block) => [...wraps(block), false]);
  const signed = signedLine(trimmed);
  if (signed !== undefined) goesOn[signed] = true;
  const ended = lines.map((line, index) => line + (goesOn[index] ? " " : "\n"));
  return ended.join("").slice(0, -1);
}

/** Cut where no wrapping can be: at a blank line, and before an item of a list. */
function blocks(lines: readonly string[]): string[][] {
  const found: string[][] = [];
  for (const [index, line] of lines.entries()) {
    if (!lines[index - 1] || !line || opensItem(line)) found.push([]);
    found.at(-1)!.push(line);
  }
  return found;
}

/** For each line but the last, whether it goes on in the next. */
function wraps(block: readonly string[]): boolean[] {
  const width = largest(block.map(characterCount));
  const hasCapitals = block.some((line) => /\p{Lu}/u.test(line));
  const closed = SENTENCE_END.test(block.at(-1)!);
  const breaks = block.slice(1).map((following, index) => {
    const line = block[index]!;
    const length = characterCount(line);
    const withNextWord = length + 1 + characterCount(following.split(" ", 1)[0]!);
    const full = withNextWord > width * FULL_SHARE && length <= WIDEST_LINE;
    const inProse = closed || line.endsWith(",") || (full && length >= LONG_LINE);
    const cut = isCut(line, following, { inProse, hasCapitals });
    return { full, cut, ended: SENTENCE_END.test(line) };
  });

  // A line may also be wrapped before a name or a figure. Only its paragraph can show that.
  const allFull = breaks.every(({ full }) => full);
  let wrapped: boolean;
  if (breaks.some(({ cut }) => cut)) {
    wrapped = closed || width >= WIDE_PARAGRAPH;
  } else if (hasCapitals) {
    wrapped = closed && !breaks.every(({ ended }) => ended) && width >= WIDE_PARAGRAPH && allFull;
  } else {
    wrapped = width >= WIDE_WITHOUT_CAPITALS && allFull;
  }
  wrapped &&= !isInTitleCase(block[0]!);
  return breaks.map(({ cut, full }) => cut || (wrapped && full));
}

/** Whether the words around a line break show that it falls inside a sentence. */
function isCut(
  line: string,
  following: string,
  { inProse, hasCapitals }: { inProse: boolean; hasCapitals: boolean },
): boolean {
  const last = line.slice(line.lastIndexOf(" ") + 1);
  if (UNFINISHED_AFTER.has(last.toLowerCase()) && last !== "A") return true; // "Plan A" is finished
  const lowerCase = hasCapitals && !last.endsWith(":") && LOWER_CASE_WORD.test(following);
  return inProse && (lowerCase || OFTEN_UNFINISHED_AFTER.has(last));
}

function isInTitleCase(line: string): boolean {
  const words = line.split(" ");
  return words.length > 3 && words.filter(isTitle).length >= words.length * TITLE_SHARE;
}

/** The end of a quotation that "— Name" follows. Scored alone, the name would outshine it. */
function signedLine(lines: readonly string[]): number | undefined {
  const dashed = lines.findIndex((line) => /^[-–—]/.test(line));
  if (dashed < 1 || lines.slice(dashed + 1).some(Boolean)) return undefined;
  return SENTENCE_END.test(lines[dashed - 1]!) ? dashed - 1 : undefined;
}
