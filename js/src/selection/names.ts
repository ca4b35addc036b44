/** Find names: by their capitals where those mean something, and otherwise by their tags. */

import type { ScoredWord } from "../model/scored.js";
import { indices, overlaps, type Range, size } from "../ranges.js";
import { isAlpha, isDigits, isLower, isTitle } from "../text/characters.js";
import { DAYS, FUNCTION_WORDS, hasTag, MONTHS, NAME_LINKS, NEGATIONS } from "./lexicon.js";

/** Enough for two words that look as if they belong together. */
export const WEAK_JOIN = 0.2;
const CAPITAL = /^\p{Ll}*\p{Lu}/u;
const SELDOM_NAMES = new Set([...FUNCTION_WORDS, ...NEGATIONS, ...DAYS, ...MONTHS]);

export function findNames(words: readonly ScoredWord[], sentence: Range): Range[] {
  const where = (test: (word: ScoredWord, index: number) => boolean) =>
    new Set(indices(sentence).filter((index) => test(words[index]!, index)));
  const capitals = where((word) => CAPITAL.test(word.form));
  const lowerCase = words.slice(sentence.start, sentence.stop).filter((word) => isLower(word.form));
  // In a headline every content word has a capital, which then says little.
  const isProse = capitals.size > 0 && lowerCase.some((word) => !FUNCTION_WORDS.has(word.key));
  const proper = where((word) => hasTag(word, "NNP") || !word.known);
  const parts = where(
    (word, index) =>
      (capitals.has(index) || (!isProse && proper.has(index) && isAlpha(word.key))) &&
      mayName(word, lowerCase.length > 0 && index > sentence.start),
  );
  const goesOn = (last: number, following: number) => {
    const [isNoun, opens] = [!hasTag(words[last]!, "VB"), last === sentence.start];
    const joined = (words[last]!.join ?? 0) >= WEAK_JOIN;
    // "iPhone 16"
    if (!parts.has(following)) return isDigits(words[following]!.key) && (!opens || joined);
    // Any first word has a capital.
    if (isProse) return !opens || proper.has(last) || (isNoun && following === last + 1);
    return (
      (proper.has(last) || proper.has(following)) && isNoun && !hasTag(words[following]!, "VB")
    );
  };
  const names: Range[] = [];
  let stop = 0;
  for (const start of parts) {
    if (start < stop) continue;
    stop = start + 1;
    // Within a sentence, a full stop ends an initial or a title.
    while (stop < sentence.stop && ["", "&", "."].includes(words[stop - 1]!.punctuation)) {
      const [{ key }, isThe] = [words[stop]!, words[stop + 1]?.key === "the"];
      const links = key === "of" && isThe ? 2 : Number(NAME_LINKS.has(key)); // "Bank of America"
      const following = parts.has(stop + links) ? stop + links : stop;
      if (!goesOn(stop - 1, following)) break;
      stop = following + 1;
    }
    if (size({ start, stop }) > 1 || !SELDOM_NAMES.has(words[start]!.key))
      names.push({ start, stop });
  }
  // The tagger takes many first words for names, so one counts only if there is no other.
  const telling = new Set(
    [...(isProse ? parts : proper)].filter((index) => index > sentence.start),
  );
  const sure = names.filter((name) => overlaps(name, telling));
  return sure.length ? sure : names.filter((name) => proper.has(name.start));
}

/** Even a function word counts where only a name explains its capital: "Theresa May". */
function mayName({ key, form, tag }: ScoredWord, capitalTells: boolean): boolean {
  const isCommon = FUNCTION_WORDS.has(key) || NEGATIONS.has(key) || DAYS.has(key);
  if (!isCommon && tag !== "DT") return true;
  return capitalTells && isTitle(form) && key !== "i";
}
