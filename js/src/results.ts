/** What scoring returns. The fields are those of the HTTP response. */

/** A word of the text. Punctuation and emoji are not words. */
export interface Word {
  /** The word as it stands in the text. */
  text: string;
  /** Where it starts, in the unit that `offsets` names. */
  start: number;
  /** Where it ends, exclusive. */
  end: number;
  /** Its Penn Treebank tag. A blank item of `words` has none. */
  pos: string | null;
  /** How likely it is to be emphasised. No option changes it. */
  probability: number;
  /** Whether it is emphasised. */
  selected: boolean;
}

/** A selected word. */
export interface TopWord {
  /** Its place in `Result.words`. */
  index: number;
  /** The word as it stands in the text. */
  text: string;
  /** The same as in `Result.words`. */
  probability: number;
}

/** A stretch of the text to emphasise. */
export interface Span {
  /** The stretch as it stands in the text. */
  text: string;
  /** Where it starts, in the unit that `offsets` names. */
  start: number;
  /** Where it ends, exclusive. */
  end: number;
  /** Its best word's probability. */
  probability: number;
  /** How strongly to emphasise it, from 1 to 3, where 3 is the strongest. */
  level: number;
  /** Why it was selected. */
  reason: Reason;
}

/**
 * The `model` chose it, it is in `always`, it is `preferred`, it is a `negation` that came with
 * what it negates, or it came with another item of a `list`.
 */
export type Reason = "model" | "always" | "preferred" | "negation" | "list";

/** A warning about a text that was scored all the same. */
export interface Notice {
  /** A stable name for programs, such as `not_english`. */
  code: string;
  /** The cause, for people. It never quotes the text. */
  message: string;
}

/** A text with its words' probabilities and what to emphasise. */
export interface Result {
  /** The text, unchanged; for `words`, the items joined by single spaces. */
  text: string;
  /** Every word, in text order. */
  words: Word[];
  /** The chosen words, best first. A tie goes to the earlier word. */
  top: TopWord[];
  /** What to emphasise, in text order. */
  spans: Span[];
  /** What the caller should know about this result. */
  warnings: Notice[];
  /** The name of the model that scored it. */
  model: string;
  /** The text with its spans marked, if `format` or `markers` was given. */
  formatted?: string;
}
