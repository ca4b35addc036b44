/** The closed classes of English words that the rules need, from the Python package's file. */

import classes from "../../../service/emplite/selection/lexicon.json" with { type: "json" };
import type { ScoredWord } from "../model/scored.js";

type ClassName = keyof typeof classes;

function words(...names: ClassName[]): Set<string> {
  return new Set(names.flatMap((name) => classes[name].split(" ")));
}

/** The stems alone, and with each of the endings. */
function withEndings(stems: Set<string>, endings: string): Set<string> {
  return new Set([...stems].flatMap((stem) => ["", ...endings.split(" ")].map((e) => stem + e)));
}

export function union(...sets: Iterable<string>[]): Set<string> {
  return new Set(sets.flatMap((set) => [...set]));
}

export function without(all: Set<string>, left: Set<string>): Set<string> {
  return new Set([...all].filter((word) => !left.has(word)));
}

const CONTRACTIONS = "'s 're 've 'll 'm 'd";

export const AUXILIARIES = words("auxiliaries");
export const DETERMINERS = words("articles", "determiners");
export const CONNECTIVES = words("articles", "prepositions", "conjunctions");
export const PRONOUNS = words("pronouns");
export const FUNCTION_WORDS = union(
  CONNECTIVES,
  words("auxiliaries", "determiners", "hedges"),
  withEndings(words("pronouns", "conjunctions"), CONTRACTIONS),
  CONTRACTIONS.split(" "),
);
export const CLAUSE_STARTS = words("clause_starts");
export const LIST_LINKS = words("list_links");
export const OPEN_ENDS = words("open_ends");
export const PARTICLES = words("particles");
export const NAME_LINKS = words("name_links");
export const FIGURE_LINKS = words("figure_links");
export const NUMBER_LABELS = words("number_labels");
export const NUMBER_WORDS = words("number_words");
export const PERIODS = withEndings(words("periods"), "s . s.");
export const UNITS = union(
  without(withEndings(words("units"), "s es . s."), words("articles", "pronouns")),
  PERIODS,
);
export const MONTHS = withEndings(words("months"), ".");
export const DAYS = withEndings(words("days"), "s");

export const NEGATIONS = union(
  words("negations"),
  [...AUXILIARIES].map((word) => `${word}n't`),
);
// Fillers are often drawn out: "ummm", "ohhh".
export const FILLERS = union(
  ...[...words("fillers")].map((word) =>
    Array.from({ length: 8 }, (_, more) => word + word.slice(-1).repeat(more)),
  ),
);
export const SUBORDINATORS = words("subordinators");

export function hasTag({ tag }: ScoredWord, ...prefixes: string[]): boolean {
  return prefixes.some((prefix) => tag?.startsWith(prefix));
}
