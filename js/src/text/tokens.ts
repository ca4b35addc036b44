/** Split text into a reader's words and the model's finer tokens, in linear time. */

import { countBelow } from "../numbers.js";
import { isAlpha } from "./characters.js";
import { type Folded, fold, originalEnd, originalStart, replace } from "./folding.js";
import { bullets, listNumbers, outlineNumbers } from "./lists.js";
import { bounds, r } from "./patterns.js";
import { OPAQUE, placeholders, SILENT } from "./placeholders.js";
import { ABBREVIATIONS_WITH_STOP, FUSED_WORDS, TREEBANK_BRACKETS } from "./tables.js";
import { type Piece, pieces } from "./words.js";
import { unwrap } from "./wrapping.js";

/**
 * Where a word stands: `start` to `end` in the text, and `first` to `stop` among the tokens.
 *
 * A word that the model is not shown, such as a list's number or an HTML tag, has no token.
 */
export interface WordSlot {
  start: number;
  end: number;
  first: number;
  stop: number;
  selectable: boolean;
}

export interface Tokenized {
  tokens: string[];
  words: WordSlot[];
  /** Indices of the tokens that begin a new paragraph, item or line. Wrapping begins none. */
  lineStarts: number[];
}

// A text with no line break, list or placeholder: most are, and they skip those steps.
const PLAIN = /^[A-Za-z0-9"'](?![.)])[^\n.){<[%$:|\\]*\.?$/;
const NOT_PLAIN = new Set([...FUSED_WORDS, ...ABBREVIATIONS_WITH_STOP]);
const SILENT_OR_LINE_START = new RegExp(r`${SILENT}|(?<=\n) *[^ \n]`, "gu");

/** Find a text's words, tokens and separate lines. */
export function tokenize(text: string): Tokenized {
  return split(prepare(text));
}

/** Tokenise a text that the caller has split: exactly one word comes back for each item. */
export function tokenizeItems(items: readonly string[]): Tokenized {
  const result: Tokenized = { tokens: [], words: [], lineStarts: [] };
  const tokenStarts: number[] = [];
  let position = 0;
  for (const item of items) {
    const { text } = fold(TREEBANK_BRACKETS.get(item.toUpperCase()) ?? item);
    const inner = split(replace({ text }, placeholders(text)));
    const offset = result.tokens.length;
    tokenStarts.push(offset);
    // Punctuation around a word is context here too, so that both input forms score alike.
    const slots = inner.words.filter((slot) => slot.first < slot.stop);
    const whole = slots.length ? slots.reduce(joined) : undefined;
    result.words.push({
      start: position,
      end: position + item.length,
      first: offset + (whole?.first ?? 0),
      stop: offset + (whole?.stop ?? inner.tokens.length),
      selectable: !!whole?.selectable && slots.length === inner.words.length,
    });
    for (const token of inner.tokens) result.tokens.push(token);
    position += item.length + 1;
  }
  readAcrossItems(items.join(" "), result, tokenStarts);
  return result;
}

/** Add what no item shows alone: lines, list numbers, and placeholders with spaces in them. */
function readAcrossItems(text: string, result: Tokenized, tokenStarts: readonly number[]): void {
  const prepared = prepare(text);
  const itemStarts = result.words.map((word) => word.start);
  for (const match of prepared.text.matchAll(SILENT_OR_LINE_START)) {
    const { start, end } = bounds(match);
    const first = countBelow(itemStarts, originalStart(prepared, end - 1) + 1) - 1;
    if (prepared.text[start - 1] === "\n" && tokenStarts[first]) {
      result.lineStarts.push(tokenStarts[first]);
    }
    if (match[0].endsWith(SILENT)) result.words[first]!.selectable = false;
  }
  for (const { start, end } of placeholders(text)) {
    const items = result.words.slice(
      countBelow(itemStarts, start + 1) - 1,
      countBelow(itemStarts, end),
    );
    for (const word of items.length > 1 ? items : []) word.selectable = false;
  }
}

/** Fold a text, join its wrapped lines, and replace its placeholders and list markers. */
function prepare(text: string): Folded {
  let folded = fold(text);
  if (PLAIN.test(folded.text)) return folded;
  if (folded.text.includes("\n")) folded = { ...folded, text: unwrap(folded.text) };
  for (const find of [placeholders, bullets, listNumbers, outlineNumbers]) {
    folded = replace(folded, find(folded.text));
  }
  return folded;
}

function split(prepared: Folded): Tokenized {
  const { tokens, words, lineStarts }: Tokenized = { tokens: [], words: [], lineStarts: [] };
  let position = 0;
  for (const line of prepared.text.split("\n")) {
    if (tokens.length) lineStarts.push(tokens.length);
    for (const chunk of line.split(" ")) {
      for (const piece of chunk ? (plainPieces(chunk) ?? pieces(chunk)) : []) {
        const first = tokens.length;
        tokens.push(...piece.tokens);
        if (!piece.isWord) continue;
        const start = originalStart(prepared, position + piece.start);
        const end = originalEnd(prepared, position + piece.end);
        const word = { start, end, first, stop: tokens.length, selectable: piece.selectable };
        // Words that share a character of the original merge.
        words.push(start < (words.at(-1)?.end ?? 0) ? joined(words.pop()!, word) : word);
      }
      position += chunk.length + 1;
    }
  }
  return { tokens, words, lineStarts };
}

/** A plain word, alone or with one mark after it, needs no pattern. */
function plainPieces(chunk: string): Piece[] | undefined {
  const plain = chunk.replace(/[,.!?:;]$/, "");
  if (!isAlpha(plain) || NOT_PLAIN.has(plain.toLowerCase()) || plain.includes(OPAQUE)) return;
  const end = plain.length;
  const word = { start: 0, end, tokens: [plain], isWord: true, selectable: true };
  if (plain === chunk) return [word];
  const tokens = [chunk.slice(end)];
  return [word, { start: end, end: end + 1, tokens, isWord: false, selectable: false }];
}

function joined(left: WordSlot, right: WordSlot): WordSlot {
  const selectable = left.selectable && right.selectable;
  return { start: left.start, end: right.end, first: left.first, stop: right.stop, selectable };
}
