/** Find names, by their capitals where those mean something, and by their tags and joins. */

import type { ScoredWord } from "../model/scored.js";
import { indices, type Range } from "../ranges.js";
import { isAlpha, isLower } from "../text/characters.js";
import { isBareNumber } from "./figures.js";
import { DAYS, FILLERS, FUNCTION_WORDS, hasTag, NAME_LINKS, NEGATIONS, union } from "./lexicon.js";

/** Enough for two words that look like parts of a name. */
const LIKELY_JOIN = 0.2;

const [NO, PERHAPS, SURELY] = [0, 1, 2];
const NEVER_NAMES = union(FUNCTION_WORDS, NEGATIONS, FILLERS);
const SECOND_LINKS = union(NAME_LINKS, ["the"]);

/** By index, the words that look like part of a name, and how much. */
type Looks = Map<number, number>;

export function findNames(words: readonly ScoredWord[], sentence: Range): Range[] {
  const looks = findLooks(words, sentence);
  const names = [];
  let stop = sentence.start;
  for (const [start, look] of looks) {
    if (start < stop) continue;
    stop = start;
    for (let more = 1; more; ) {
      stop += more;
      more = stop < sentence.stop ? continuation(words, looks, stop - 1, sentence) : 0;
    }
    if (stop - start > 1 || look === SURELY) names.push({ start, stop });
  }
  return names;
}

function findLooks(words: readonly ScoredWord[], sentence: Range): Looks {
  const looks: Looks = new Map();
  const content = indices(sentence).filter((index) => isContent(words[index]!));
  // In a headline every content word has a capital, which then says little.
  const capitalsTell = content.some((index) => isLower(words[index]!.form));
  for (const index of content) {
    const word = words[index]!;
    const isProper = hasTag(word, "NNP") || !word.known;
    const hasCapital = word.form !== word.form.toLowerCase();
    const isFirst = index === sentence.start;
    if (hasCapital && (isProper || (capitalsTell && !isFirst))) {
      looks.set(index, SURELY);
    } else if (hasCapital ? !(isFirst && hasTag(word, "VB")) : isProper && isAlpha(word.key)) {
      looks.set(index, PERHAPS);
    }
  }
  return looks;
}

function isContent(word: ScoredWord): boolean {
  return word.selectable && !NEVER_NAMES.has(word.key);
}

/** How many words after `last`, which ends a name so far, belong to that name. */
function continuation(
  words: readonly ScoredWord[],
  looks: Looks,
  last: number,
  sentence: Range,
): number {
  const [word, following, look] = [words[last]!, words[last + 1]!, looks.get(last) ?? SURELY];
  // Within a sentence, a full stop ends an initial.
  if (!["", "&", "."].includes(word.punctuation)) return 0;
  const joined = word.join === null ? !hasTag(word, "VB") : word.join >= LIKELY_JOIN;
  // "Bank of America"
  if (NAME_LINKS.has(following.key) && !following.punctuation) {
    const more = last + 3 < sentence.stop && SECOND_LINKS.has(words[last + 2]!.key) ? 3 : 2;
    if ((looks.get(last + more) ?? NO) >= look && (look === SURELY || joined)) return more;
  }
  if (looks.has(last + 1)) {
    const bothSure = look === SURELY && looks.get(last + 1) === SURELY;
    return joined || (bothSure && !DAYS.has(following.key)) ? 1 : 0;
  }
  return look === SURELY && joined && isBareNumber(following) ? 1 : 0; // "iPhone 16"
}
