/** Tests and counts of characters, with the meanings that they have in Python. */

/** For character classes: what Python counts as white space. JavaScript's `\s` differs. */
export const SPACE = String.raw`\p{White_Space}\x1c-\x1f`;
/** For character classes: what `\w` means in Python's `re`. JavaScript's is ASCII only. */
export const WORD = String.raw`\p{L}\p{N}_`;
/** For character classes: where Python's `splitlines` cuts. */
export const LINE_BREAK = String.raw`\n-\r\x1c-\x1e\x85\u2028\u2029`;

const LINE_END = new RegExp(`\r\n|[${LINE_BREAK}]`);
export const UNSPACED = new RegExp(`[^${SPACE}]+`, "gu");
// Besides the decimal digits, Python counts those that NFKC leaves in circles, and a few scripts'.
const DIGITS =
  /^[\p{Nd}፩-፱᧚⓵-⓽⓿❶-❾➀-➈➊-➒\u{10a40}-\u{10a43}\u{10e60}-\u{10e68}\u{11052}-\u{1105a}]+$/u;

/** The length in code points. */
export function characterCount(text: string): number {
  let count = 0;
  for (let at = 0; at < text.length; at += text.codePointAt(at)! > 0xffff ? 2 : 1) count++;
  return count;
}

export function splitLines(text: string): string[] {
  const lines = text.split(LINE_END);
  return lines.at(-1) ? lines : lines.slice(0, -1);
}

export function splitAtSpaces(text: string): string[] {
  return text.match(UNSPACED) ?? [];
}

export function isAscii(text: string): boolean {
  return !/[^\0-\x7f]/.test(text);
}

export function isBlank(text: string): boolean {
  return !/\P{White_Space}/u.test(text);
}

export function isAlpha(text: string): boolean {
  return /^\p{L}+$/u.test(text);
}

export function isAlphanumeric(text: string): boolean {
  return /^[\p{L}\p{N}]+$/u.test(text);
}

export function isDigits(text: string): boolean {
  return DIGITS.test(text);
}

/** Whether it has capitals, and no other letters with case. */
export function isUpper(text: string): boolean {
  return /\p{Uppercase}/u.test(text) && !/[\p{Lowercase}\p{Lt}]/u.test(text);
}

/** Whether it has lower-case letters, and no other letters with case. */
export function isLower(text: string): boolean {
  return /\p{Lowercase}/u.test(text) && !/[\p{Uppercase}\p{Lt}]/u.test(text);
}

/** Lower case, but with one form of sigma, ß as ss, and Cherokee in capitals. */
export function caseFold(text: string): string {
  const lower = text.toLowerCase().replaceAll("ς", "σ").replaceAll("ß", "ss");
  return lower.replace(/\p{Script=Cherokee}/gu, (letter) => letter.toUpperCase());
}

/**
 * Whether a decomposed character has a combining class. JavaScript has no such property, but
 * normalising sorts marks by class: it moves any of them past the highest class or the lowest.
 */
export function isCombining(character: string): boolean {
  if (!/\p{M}/u.test(character)) return false;
  const [highest, lowest] = ["\u0345", "\u0334"];
  return [highest + character, character + lowest].some((pair) => pair.normalize("NFD") !== pair);
}

/** Whether it has letters with case, and each run of them is one capital and then lower case. */
export function isTitle(text: string): boolean {
  const misplaced = /\p{Cased}[\p{Uppercase}\p{Lt}]|(?<!\p{Cased})\p{Lowercase}/u;
  return /\p{Cased}/u.test(text) && !misplaced.test(text);
}

export function startsUpper(text: string): boolean {
  return /^\p{Uppercase}/u.test(text);
}

/** The first code point, which may be two code units. */
export function firstCharacter(text: string): string {
  const [first = ""] = text;
  return first;
}
