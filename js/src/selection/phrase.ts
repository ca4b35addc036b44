/** A phrase: the unit that is selected whole or not at all. */

import type { Range } from "../ranges.js";

/** Its range is that of its words. */
export interface Phrase extends Range {
  /** The sentence in which it starts. */
  sentence: Range;
  /** Its best word's. */
  probability: number;
  /** It has only function words. */
  isWeak: boolean;
  isFigure: boolean;
  isName: boolean;
  /** It holds an entry of `always`. */
  isRequired: boolean;
  /** The phrase with the negation that bears on this one. */
  negation?: Phrase | undefined;
  /** The best phrase of each item of the list in which it stands. */
  peers: Phrase[];
}
