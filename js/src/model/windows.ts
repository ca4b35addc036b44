/** Cut a text into the windows that the network scores, each without sight of the others. */

import { countBelow } from "../numbers.js";
import { sentenceStops } from "../text/sentences.js";
import type { Tokenized } from "../text/tokens.js";

/** In tokens. Few training texts are longer. */
const MAX_WINDOW = 48;

/**
 * Token ranges that cover the text, each with as many whole sentences of one line as fit.
 *
 * The network has never seen a line break: run together, a list's lines would all score low.
 */
export function windows(tokenized: Tokenized): [start: number, stop: number][] {
  const stops = sentenceStops(tokenized);
  const found: [number, number][] = [];
  let start = 0;
  for (const lineEnd of [...tokenized.lineStarts, tokenized.tokens.length]) {
    while (start < lineEnd) {
      const fitting = countBelow(stops, Math.min(start + MAX_WINDOW, lineEnd) + 1);
      let stop = stops[fitting - 1] ?? 0;
      if (stop <= start) {
        // An overlong sentence is cut evenly, so that no scrap is left without context.
        const length = stops[fitting]! - start;
        stop = start + Math.floor(length / Math.ceil(length / MAX_WINDOW));
      }
      found.push([start, stop]);
      start = stop;
    }
  }
  return found;
}
