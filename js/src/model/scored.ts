/** A scored text: what the model hands to selection. */

import type { Range } from "../ranges.js";
import type { Notice } from "../results.js";

export interface ScoredWord {
  /** Where the word starts in the text, in UTF-16 code units. */
  start: number;
  end: number;
  /** The word as the model read it: folded, with its letter case. Empty if it was hidden. */
  form: string;
  /** `form` in lower case, without accents. */
  key: string;
  /** The Penn Treebank tag of its first token, but a blank item of `words` has none. */
  tag: string | null;
  /** False if its first token is missing from the model's vocabulary. */
  known: boolean;
  probability: number;
  /**
   * How likely this word and the next are to be marked together, if either is marked.
   *
   * Null where the model cannot say: it has no such output, or scored the two words apart.
   */
  join: number | null;
  /** The marks between this word and the next. */
  punctuation: string;
  selectable: boolean;
}

export interface ScoredText {
  text: string;
  words: ScoredWord[];
  /** The words of each sentence or separate line. None is empty. */
  sentences: Range[];
  warnings: Notice[];
}
