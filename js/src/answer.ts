/** From a scored text to the caller's result: select, mark up, and convert the offsets. */

import { formatWarnings, render } from "./formats/render.js";
import type { ScoredText } from "./model/scored.js";
import type { Options } from "./options.js";
import type { Result } from "./results.js";
import { select } from "./selection/index.js";
import { level } from "./selection/spans.js";
import { offsetConverter } from "./text/offsets.js";
import type { Bounds } from "./text/patterns.js";

export function answer(scored: ScoredText, options: Options, model: string): Result {
  const { text } = scored;
  const { top, words: chosen, marks, warnings } = select(scored, options);
  const selected = new Set(chosen);
  const convert = offsetConverter(text, options.offsets ?? "utf16");
  const place = ({ start, end }: Bounds) => ({
    text: text.slice(start, end),
    start: convert(start),
    end: convert(end),
  });
  const words = scored.words.map((word, index) => ({
    ...place(word),
    pos: word.tag,
    probability: word.probability,
    selected: selected.has(index),
  }));
  const formatted = render(text, marks, options);
  return {
    text,
    words,
    top: top.map((index) => {
      const word = words[index]!;
      return { index, text: word.text, probability: word.probability };
    }),
    spans: marks.map((mark) => ({
      ...place(mark),
      probability: mark.probability,
      level: level(mark),
      reason: mark.reason,
    })),
    warnings: [...scored.warnings, ...warnings, ...formatWarnings(text, options, marks)],
    model,
    ...(formatted === undefined ? {} : { formatted }),
  };
}
