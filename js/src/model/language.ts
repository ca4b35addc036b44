/** Notice when a text is not English, so that its scores mean little. */

import type { Notice } from "../results.js";
import { isAlpha, isAscii } from "../text/characters.js";
import { ENGLISH_WORDS, FOREIGN_WORDS, NAME_PARTICLES } from "../text/tables.js";
import { CAPITALISED, LOWER, type TokenFeatures, UPPER } from "./features.js";

const ELISION = /^(?:[cdjlmnst]|qu|jusqu|un|[dn]ell|[ds]?[au]ll)'[aehiouy][a-z]/; // l'hiver
const STRETCHED = /(.)\1\1/u; // nooooo

/** A `not_english` warning, or none. */
export function languageWarnings(tokens: readonly TokenFeatures[]): Notice[] {
  let cause: string;
  if (isMostlyAnotherScript(tokens.map((token) => token.key).join(""))) {
    cause = "is mostly in another script";
  } else if (readsAsAnotherLanguage(tokens)) {
    cause = "does not seem to be English";
  } else {
    return [];
  }
  return [{ code: "not_english", message: `The text ${cause}, so the scores mean little.` }];
}

/** Weigh other languages' commonest words, and unknown words, against English ones. */
function readsAsAnotherLanguage(tokens: readonly TokenFeatures[]): boolean {
  if (tokens.filter((token) => !token.known || FOREIGN_WORDS.has(token.key)).length < 2) {
    return false;
  }
  // Numbers, tags and links belong to no language, and nor do names.
  let words = tokens.filter((token) => isAlpha(token.key.replaceAll("'", "")));
  const cases = new Set(words.map((word) => word.caseId));
  if (!isMoreThanNames(words)) {
    words = withoutNames(words, cases.has(LOWER) ? [CAPITALISED, UPPER] : [CAPITALISED]);
  }
  const english = tokens.filter((token) => ENGLISH_WORDS.has(token.key)).length;
  let [foreign, unknown, known] = [0, 0, 0];
  for (const word of words) {
    if (FOREIGN_WORDS.has(word.key) || ELISION.test(word.key)) foreign++;
    else if (word.known) known++;
    else if (!STRETCHED.test(word.key)) unknown++;
  }
  // Unknown words alone say less, and least where no capitals set the names apart.
  const enough = foreign ? 2 : cases.has(CAPITALISED) ? 3 : 5;
  return foreign + unknown >= enough && 2 * foreign + unknown > 2 * english + known;
}

/** Whether foreign words stand where no name explains them, so capitals may mark mere nouns. */
function isMoreThanNames(words: readonly TokenFeatures[]): boolean {
  const foreign = words.filter((word) => FOREIGN_WORDS.has(word.key));
  return foreign.some(
    (word) => !NAME_PARTICLES.has(word.key) && (word.caseId === LOWER || foreign.length >= 3),
  );
}

/** Leave out the words that letter case singles out, and the "de la" between two of them. */
function withoutNames(words: readonly TokenFeatures[], cases: readonly number[]): TokenFeatures[] {
  const isName = (word?: TokenFeatures) => word && cases.includes(word.caseId);
  const kept: TokenFeatures[] = [];
  let afterName: number | undefined;
  for (const [index, word] of words.entries()) {
    if (!isName(word)) {
      kept.push(word);
      if (!NAME_PARTICLES.has(word.key)) afterName = undefined;
      continue;
    }
    if (afterName !== undefined) kept.splice(afterName);
    else if (index === 0 && !isName(words[1])) kept.push(word); // any first word has a capital
    afterName = kept.length;
  }
  return kept;
}

function isMostlyAnotherScript(text: string): boolean {
  if (isAscii(text)) return false;
  const letters = text.match(/\p{L}/gu) ?? [];
  return 2 * letters.filter((letter) => !/\p{Script=Latin}/u.test(letter)).length > letters.length;
}
