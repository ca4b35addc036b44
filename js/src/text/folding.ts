/** Fold the many ways of typing a text into one, and remember where each character came from. */

import { decodeHTMLStrict } from "entities/decode";
import { characterCount, firstCharacter, isAscii } from "./characters.js";
import { bounds } from "./patterns.js";

const LOOK_ALIKES: [RegExp, string][] = [
  [/[‘’‚‛‹›ʼʻʹ′‵´`＇｀ꞌ❛❜]/g, "'"],
  [/[“”„‟«»″‶＂〝〞〟❝❞「」『』]/g, '"'],
  [/[‐‑−﹣－]/g, "-"],
  [/‒/g, "–"],
  [/―/g, "—"],
  [/⁄/g, "/"],
  [/[\r\v\f\x1c-\x1e\x85\u2028\u2029]/g, "\n"],
  [/[\0-\t\x0e-\x1b\x1f\x7f\xa0\u1680\u2000-\u200a\u202f\u205f\u2800\u3000]/g, " "],
];

// Normalising is quadratic in a run of marks, so runs are taken 30 at a time (as in UAX #15).
const NON_ASCII_CLUSTER =
  /(?:[^\0-\x7f]|[\0-\x7f](?=\p{DI}{0,4}\p{M}))(?:\p{DI}{0,4}\p{M}){0,30}/gu;
const INVISIBLE = /[\p{DI}\x80-\x9f]/gu;
// NFKC would spell these with letters, and so glue "TM" to a brand's name.
const PICTURES = new Set("™℠ℹ㊗㊙🈁🈂🈚🈯🈲🈳🈴🈵🈶🈷🈸🈹🈺🉐🉑");
const KEYCAP = /^[0-9#*].*\u20e3/s;
const LONGEST_EXPANSION = 4;
// Text that was escaped twice has "&amp;#39;" and "&amp;amp;".
const REFERENCE = /&(?:amp;(?=#|amp;))?(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[a-zA-Z0-9]{2,31};)/g;
const TERMINAL_COLOUR = /\x1b\[[0-9;]{0,32}m/g;
// Python's `html.unescape` drops a reference to one of these.
const NOT_REFERABLE = /[\x01-\x08\v\x0e-\x1f\x7f\p{Noncharacter_Code_Point}]/u;

/** For each code unit of a folded text, the range of the original that it stands for. */
export interface Origins {
  starts: number[];
  ends: number[];
}

export interface Folded {
  text: string;
  /** Absent where every character kept its place. */
  origins?: Origins | undefined;
}

export interface Replacement {
  start: number;
  end: number;
  text: string;
}

/** Read character references, apply NFKC, drop what is invisible, and unify look-alikes. */
export function fold(original: string): Folded {
  const decoded = replace({ text: original }, references(original));
  const read = replace(decoded, terminalColours(decoded.text));
  const unified = { ...read, text: unifyLookAlikes(read.text.replaceAll("\r\n", " \n")) };
  return isAscii(unified.text) ? unified : replace(unified, changedClusters(unified.text));
}

/** Make the replacements, which come in order, and keep track of the origins. */
export function replace(old: Folded, replacements: readonly Replacement[]): Folded {
  if (!replacements.length) return old;
  const origins: Origins = { starts: [], ends: [] };
  let text = "";
  let position = 0;
  const keepUpTo = (stop: number) => {
    text += old.text.slice(position, stop);
    for (; position < stop; position++) {
      origins.starts.push(originalStart(old, position));
      origins.ends.push(originalEnd(old, position + 1));
    }
  };
  for (const replacement of replacements) {
    keepUpTo(replacement.start);
    text += replacement.text;
    while (origins.starts.length < text.length) {
      origins.starts.push(originalStart(old, replacement.start));
      origins.ends.push(originalEnd(old, replacement.end));
    }
    position = replacement.end;
  }
  keepUpTo(old.text.length);
  return { text, origins };
}

/** Where in the original a range starts, given where it starts in the folded text. */
export function originalStart(folded: Folded, start: number): number {
  return folded.origins?.starts[start] ?? start;
}

/** Where in the original a range ends, given where it ends in the folded text. */
export function originalEnd(folded: Folded, end: number): number {
  return folded.origins?.ends[end - 1] ?? end;
}

function unifyLookAlikes(text: string): string {
  return LOOK_ALIKES.reduce((unified, [olds, usual]) => unified.replace(olds, usual), text);
}

function references(text: string): Replacement[] {
  return [...text.matchAll(REFERENCE)].flatMap((match) => {
    const reference = `&${match[1]}`;
    const read = decodeHTMLStrict(reference).replace(NOT_REFERABLE, "");
    return read === reference ? [] : [{ ...bounds(match), text: read }];
  });
}

function terminalColours(text: string): Replacement[] {
  return Array.from(text.matchAll(TERMINAL_COLOUR), (match) => ({ ...bounds(match), text: "" }));
}

/** A cluster is a character with its combining marks, which no word boundary may part. */
function changedClusters(text: string): Replacement[] {
  return [...text.matchAll(NON_ASCII_CLUSTER)].flatMap((match) => {
    const [cluster, folded] = [match[0], foldCluster(match[0])];
    const changed = folded !== cluster || characterCount(cluster) > 1;
    return changed ? [{ ...bounds(match), text: folded }] : [];
  });
}

function foldCluster(cluster: string): string {
  if (PICTURES.has(firstCharacter(cluster))) return firstCharacter(cluster);
  if (KEYCAP.test(cluster)) return "🔢";
  const visible = cluster.replace(INVISIBLE, "");
  const folded = unifyLookAlikes(visible.normalize("NFKC"));
  // One character must not become several words, nor multiply the work without bound.
  const grew = characterCount(folded) > characterCount(visible) * LONGEST_EXPANSION;
  return grew || folded.includes(" ", 1) ? visible : folded;
}
