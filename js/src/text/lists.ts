/** Find the bullets and numbers that open the items of a list, in a folded text. */

import type { Replacement } from "./folding.js";
import { bounds, either, r } from "./patterns.js";
import { SILENT } from "./placeholders.js";

// Text pasted from Word has its bullets in the private use area.
const BULLET = either(
  r`(?:[\-–—*+>]|#{1,6})(?: \[[ xX]\])?(?= )`,
  r`[·•‣⁃∙■-◿☐-☒✓✔❖➔-➿→⇒\uf000-\uf0ff]`,
);
const LABEL = r`[0-9]{1,2}(?:\.[0-9]{1,2}){0,3}|[A-Za-z]|[ivx]{2,4}|[IVX]{2,4}`;
const NUMBER = r`\(?(${LABEL})[.)](?= {1,8}[^ \n]|(?<![A-Za-z]\.)[A-Z][a-z])`;
const EMOJI = r`[\p{Extended_Pictographic}\p{Emoji_Modifier}★☆]{1,8}`;

const BULLETS = new RegExp(`^ *${BULLET}`, "gmu");
const EMOJI_BULLETS = new RegExp(`^ *${EMOJI}`, "gmu");
const NUMBERS = new RegExp(r`(?<![^ \n])${NUMBER}`, "gu");
const ITEM = new RegExp(`^${either(BULLET, EMOJI, NUMBER)}`, "u");
const OUTLINE = /(?<![^\n]) *((?:[0-9]{1,2}\.){0,3})([0-9]{1,2})(?= +[A-Z])/g;
const DEEPEST_INDENT = 32;

/** Whether a line, without its indent, starts as an item of a list does. */
export function opensItem(line: string): boolean {
  return ITEM.test(line);
}

/** Each bullet, to be left out: a line scores far lower when the model sees one. */
export function bullets(text: string): Replacement[] {
  const emoji = [...text.matchAll(EMOJI_BULLETS)];
  // One emoji alone is decoration.
  const found = [...text.matchAll(BULLETS), ...(emoji.length > 1 ? emoji : [])];
  const byStart = new Map(found.map((match) => [match.index, { ...bounds(match), text: " " }]));
  return [...byStart.values()].sort((a, b) => a.start - b.start);
}

/**
 * Each number or letter that opens an item, to be a silent word on a new line.
 *
 * It starts a line, or is part of a count such as "1) mix 2) bake".
 */
export function listNumbers(text: string): Replacement[] {
  const found = [...text.matchAll(NUMBERS)];
  const counted = new Set(["1", "a", "A"].flatMap((first) => countFrom(first, found)));
  const roman = found.some((match) => match[1] === "II");
  const isNumber = ({ 0: marker, 1: label, index: start }: RegExpExecArray) => {
    const opensLine = /(?:^|\n) *$/.test(text.slice(Math.max(0, start - DEEPEST_INDENT), start));
    if (!/^[A-Z]\.$/.test(marker)) return opensLine || counted.has(start);
    // This may be an initial, as in "A. A. Milne", so it needs both signs.
    return opensLine && (counted.has(start) || (roman && "IVX".includes(label!)));
  };
  return found.filter(isNumber).map((match) => ({ ...bounds(match), text: `\n${SILENT}` }));
}

/** The same for numbers with no mark after them, which must count up: "01", "2.4". */
export function outlineNumbers(text: string): Replacement[] {
  const found = [...text.matchAll(OUTLINE)];
  const labels = new Set(found.map(([, section, digits]) => `${section}${Number(digits)}`));
  const following = new Set<string>();
  const counted = found.filter(([, section, digits]) => {
    const [label, next] = [`${section}${Number(digits)}`, `${section}${Number(digits) + 1}`];
    const startsCount = Number(digits) === 1 || (section && labels.has(next));
    return (startsCount || following.has(label)) && following.add(next);
  });
  // Plain numbers may count things: "1 Bedroom", "2 Baths".
  const isOutline = following.has("4") || counted.slice(1).some((m) => m[1] || m[2] === "02");
  return isOutline ? counted.map((match) => ({ ...bounds(match), text: SILENT })) : [];
}

/** Where the labels `first`, the next, and so on stand, if there are at least two. */
function countFrom(first: string, found: readonly RegExpExecArray[]): number[] {
  const starts: number[] = [];
  for (const { 0: marker, 1: label, index, input } of found) {
    const followsWord = /[A-Za-z] /.test(input.slice(Math.max(0, index - 2), index));
    if (!starts.length && marker.endsWith(".") && followsWord) continue; // "press 1."
    if (label === String.fromCharCode(first.charCodeAt(0) + starts.length)) starts.push(index);
  }
  return starts.length > 1 ? starts : [];
}
