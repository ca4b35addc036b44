/** Helpers for regular expressions that are put together from parts. */

/** A stretch of a text, in code units. */
export interface Bounds {
  start: number;
  end: number;
}

/** A part of a pattern, in which backslashes need no doubling. */
export const r = String.raw;

/** A pattern that matches any of the parts, tried in order. */
export function either(...parts: readonly string[]): string {
  return `(?:${parts.join("|")})`;
}

/** Where a match starts and ends. */
export function bounds(match: RegExpExecArray): Bounds {
  return { start: match.index, end: match.index + match[0].length };
}

/** Where a global pattern matches within a stretch. It can look back at one more character. */
export function matchesWithin(pattern: RegExp, text: string, { start, end }: Bounds) {
  const offset = Math.max(0, start - 2);
  pattern.lastIndex = start - offset;
  const matches = [...text.slice(offset, end).matchAll(pattern)];
  pattern.lastIndex = 0;
  for (const match of matches) match.index += offset;
  return matches;
}

/** Whether a sticky pattern matches at an offset. */
export function matchesAt(pattern: RegExp, text: string, offset: number): boolean {
  pattern.lastIndex = offset;
  return pattern.test(text);
}

/** A test of whether a stretch of the text overlaps any match of a global pattern. */
export function covered(pattern: RegExp, text: string): (stretch: Bounds) => boolean {
  const inMatch = new Uint8Array(text.length);
  for (const { start, end } of Array.from(text.matchAll(pattern), bounds)) {
    inMatch.fill(1, start, end);
  }
  return ({ start, end }) => inMatch.subarray(start, end).includes(1);
}
