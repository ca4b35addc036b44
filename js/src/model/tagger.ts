/** Part-of-speech tags from an averaged perceptron: exactly those that NLTK would give. */

import { characterCount, firstCharacter, isDigits } from "../text/characters.js";
import { TAG_IDS } from "./features.js";

const START = ["-START-", "-START2-"] as const;
const END = ["-END-", "-END2-"] as const;

type Weights = Record<string, Record<string, number>>;
type PackedTagger = [weights: Weights, fixedTags: Record<string, string>, tags: string[]];

export class Tagger {
  readonly #weights: Weights;
  /** The words that always have the same tag. */
  readonly #fixedTags: Map<string, string>;
  /** In reverse order of the alphabet, because a tie goes to the last tag. */
  readonly #tags: string[];

  /** @param content The bundle's tagger, decompressed. */
  constructor(content: Uint8Array) {
    const json = new TextDecoder().decode(content);
    const [weights, fixedTags, tags] = JSON.parse(json) as PackedTagger;
    this.#weights = weights;
    this.#fixedTags = new Map(Object.entries(fixedTags));
    this.#tags = tags.sort().reverse();
    if (![...tags, ...this.#fixedTags.values()].every((tag) => TAG_IDS.has(tag))) {
      throw new Error("the tagger has tags outside the Penn Treebank set");
    }
  }

  /** The tags of one text's keys. */
  tag(keys: readonly string[]): string[] {
    const context = [...START, ...keys.map(normalize), ...END];
    let [last, secondLast]: readonly [string, string] = START;
    return keys.map((key, index) => {
      const tag =
        this.#fixedTags.get(key) ??
        this.#best(features(key, context.slice(index, index + 5), last, secondLast));
      [last, secondLast] = [tag, last];
      return tag;
    });
  }

  #best(features: readonly string[]): string {
    const scores = new Map<string, number>();
    for (const feature of features) {
      const weights = this.#weights[feature];
      for (const tag in weights) scores.set(tag, (scores.get(tag) ?? 0) + weights[tag]!);
    }
    const scoreOf = (tag: string) => scores.get(tag) ?? 0;
    return this.#tags.reduce((best, tag) => (scoreOf(tag) > scoreOf(best) ? tag : best));
  }
}

/** NLTK's features. `around` is the normalised word, with two neighbours on each side. */
function features(key: string, around: string[], last: string, secondLast: string): string[] {
  const [twoBefore, before = "", word, after = "", twoAfter] = around;
  return [
    "bias",
    `i suffix ${suffix(key)}`,
    `i pref1 ${firstCharacter(key)}`,
    `i-1 tag ${last}`,
    `i-2 tag ${secondLast}`,
    `i tag+i-2 tag ${last} ${secondLast}`,
    `i word ${word}`,
    `i-1 tag+i word ${last} ${word}`,
    `i-1 word ${before}`,
    `i-1 suffix ${suffix(before)}`,
    `i-2 word ${twoBefore}`,
    `i+1 word ${after}`,
    `i+1 suffix ${suffix(after)}`,
    `i+2 word ${twoAfter}`,
  ];
}

function normalize(key: string): string {
  const initial = firstCharacter(key);
  if (key.includes("-") && initial !== "-") return "!HYPHEN";
  if (!isDigits(initial)) return key.toLowerCase();
  return isDigits(key) && characterCount(key) === 4 ? "!YEAR" : "!DIGITS";
}

/** The last three code points, which take up six code units at most. */
function suffix(word: string): string {
  return [...word.slice(-6)].slice(-3).join("");
}
