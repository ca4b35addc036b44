/** Turn tokens into the network's inputs. docs/on-device.md specifies the same rules. */

import { caseFold, isAscii, isCombining, isUpper, startsUpper } from "../text/characters.js";

const UNKNOWN = 1;
const FIRST_WORD_ID = 2;
const CHARACTERS_PER_TOKEN = 12;
const CHARACTER_IDS = 128;
const STEM_LETTERS = 4;
export const [NO_CASE, LOWER, CAPITALISED, UPPER] = [0, 1, 2, 3];
// Id 0 means that no tag is given. Bundles depend on this order.
const TAGS =
  "# $ '' , -LRB- -RRB- . : CC CD DT EX FW IN JJ JJR JJS LS MD NN NNP NNPS NNS PDT POS PRP PRP$ " +
  "RB RBR RBS RP SYM TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB ``";
export const TAG_IDS = new Map(TAGS.split(" ").map((tag, index) => [tag, index + 1]));

export interface TokenFeatures {
  key: string;
  stem: string;
  known: boolean;
  wordId: number;
  caseId: number;
  characterIds: number[];
}

/** A run of tokens that the network reads as one text. */
export interface TaggedTokens {
  features: readonly TokenFeatures[];
  tags: readonly string[];
}

export type Inputs = Record<string, { data: Int32Array; dims: number[] }>;

/** The token without letter case and accents, as the vocabulary and the tagger know it. */
export function tokenKey(token: string): string {
  if (isAscii(token)) return token.toLowerCase();
  // One letter at a time, because normalising is quadratic in a run of marks.
  const letters = [...caseFold(token.toUpperCase())].flatMap((each) => [...each.normalize("NFD")]);
  return letters.filter((letter) => !isCombining(letter)).join("") || token;
}

function caseId(token: string): number {
  // "I", "A", "'s" and "n't" look alike in several styles, so they tell nothing.
  if (!/^\p{L}./su.test(token) || token.toLowerCase() === "n't") return NO_CASE;
  if (startsUpper(token)) return isUpper(token) ? UPPER : CAPITALISED;
  return /^\p{Lowercase}/u.test(token) ? LOWER : NO_CASE;
}

function characterIds(letters: readonly string[]): number[] {
  const kept =
    letters.length > CHARACTERS_PER_TOKEN
      ? [...letters.slice(0, CHARACTERS_PER_TOKEN - 4), ...letters.slice(-4)]
      : letters;
  return kept
    .map((letter) => letter.charCodeAt(0))
    .map((id) => (id < CHARACTER_IDS ? id : UNKNOWN));
}

export class Featurizer {
  readonly #wordIds = new Map<string, number>();

  constructor(vocabulary: readonly string[]) {
    for (const [line, word] of vocabulary.entries()) this.#wordIds.set(word, FIRST_WORD_ID + line);
  }

  describe(tokens: readonly string[]): TokenFeatures[] {
    return tokens.map((token) => {
      const key = tokenKey(token);
      const letters = [...key];
      const wordId = this.#wordIds.get(key) ?? UNKNOWN;
      return {
        key,
        stem: letters.slice(0, STEM_LETTERS).join(""),
        known: wordId !== UNKNOWN,
        wordId,
        caseId: caseId(token),
        characterIds: characterIds(letters),
      };
    });
  }
}

/** Pad a batch of texts, none of them empty, with zeros to the longest. */
export function networkInputs(texts: readonly TaggedTokens[]): Inputs {
  const lengths = texts.map((text) => text.features.length);
  const width = Math.max(...lengths);
  const perToken = (ids: (text: TaggedTokens) => number[]) => {
    const data = new Int32Array(texts.length * width);
    for (const [row, text] of texts.entries()) data.set(ids(text), row * width);
    return { data, dims: [texts.length, width] };
  };
  const characters = new Int32Array(texts.length * width * CHARACTERS_PER_TOKEN);
  for (const [row, { features }] of texts.entries()) {
    for (const [column, token] of features.entries()) {
      characters.set(token.characterIds, (row * width + column) * CHARACTERS_PER_TOKEN);
    }
  }
  return {
    word_ids: perToken(({ features }) => features.map((token) => token.wordId)),
    character_ids: { data: characters, dims: [texts.length, width, CHARACTERS_PER_TOKEN] },
    case_ids: perToken(({ features }) => tellingCases(features.map((token) => token.caseId))),
    repeat_ids: perToken(({ features }) => repeatIds(features)),
    tag_ids: perToken(({ tags }) => tags.map((tag) => TAG_IDS.get(tag)!)),
    lengths: { data: Int32Array.from(lengths), dims: [texts.length] },
  };
}

/** In a text written all in one style, case singles out no word; so the styles score alike. */
function tellingCases(cases: number[]): number[] {
  return new Set([NO_CASE, ...cases]).size > 2 ? cases : cases.map(() => NO_CASE);
}

/** 3 × before + after, where each is 2 for the same key, 1 for the same stem, or else 0. */
function repeatIds(features: readonly TokenFeatures[]): number[] {
  const ids = features.map(() => 0);
  for (const field of ["stem", "key"] as const) {
    const latest = new Map<string, number>();
    for (const [index, token] of features.entries()) {
      const earlier = latest.get(token[field]);
      if (earlier !== undefined) {
        ids[earlier]! += 1;
        ids[index]! += 3;
      }
      latest.set(token[field], index);
    }
  }
  return ids;
}
