/** The closed classes of English words that the rules need, from the Python package's file. */

import classes from "../../../service/emplite/selection/lexicon.json" with { type: "json" };
import type { ScoredWord } from "../model/scored.js";

/** A class's words alone, and with each of the endings. */
function words(name: keyof typeof classes, endings = ""): Set<string> {
  const stems = classes[name].split(" ");
  return new Set(stems.flatMap((stem) => ["", ...endings.split(" ")].map((end) => stem + end)));
}

export const DETERMINERS = words("determiners");
export const PRONOUNS = words("pronouns", "'s 're 've 'll 'm 'd");
export const AUXILIARIES = words("auxiliaries");
export const CLAUSE_STARTS = words("clause_starts");
export const LIST_LINKS = words("list_links");
export const FUNCTION_WORDS = new Set(
  [
    words("other_function_words", "'s"),
    DETERMINERS,
    PRONOUNS,
    AUXILIARIES,
    CLAUSE_STARTS,
    LIST_LINKS,
  ].flatMap((set) => [...set]),
);
export const NEGATIONS = new Set([
  ...words("negations"),
  ...[...AUXILIARIES].map((word) => `${word}n't`),
]);
export const NEGATIONS_BEFORE_TO = words("negations_before_to");
export const NAME_LINKS = words("name_links");
export const NUMBER_WORDS = words("number_words");
export const UNITS = words("units", "s es . s.");
export const MONTHS = words("months", ".");
export const DAYS = words("days", "s");

export function hasTag({ tag }: ScoredWord, prefix: string): boolean {
  return tag?.startsWith(prefix) ?? false;
}
