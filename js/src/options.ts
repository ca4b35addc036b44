/** Check a caller's text and options, by the same rules as the service. */

import { InputError } from "./errors.js";
import { characterCount, isBlank } from "./text/characters.js";

/** @internal */
export const MAX_TEXT_CHARS = 10_000;
const MAX_TERMS = 1000;
const MAX_TERM_CHARS = 200;
const MAX_MARKER_CHARS = 200;
const MAX_NAME_CHARS = 32;
const TAG = /<\/?[A-Za-z][^<>]*>/;
const LONE_SURROGATE = /\p{Surrogate}/u;

const FORMATS = ["markdown", "html", "ssml", "ssml_document", "whatsapp", "slack"] as const;
export type Format = (typeof FORMATS)[number];

/** What to select and how to mark it up. `null` and `undefined` stand for the default. */
export interface TextOptions {
  /** What is selected. Default: phrases, but `top_m` and `threshold` pick words, shown whole. */
  unit?: "word" | "phrase" | null | undefined;
  /** Select this many words or phrases in the whole text. */
  top_m?: number | null | undefined;
  /** Select only words or phrases with at least this probability, which may be none. */
  threshold?: number | null | undefined;
  /** In place of `top_m`: select about this share of the words, spread over the text. */
  density?: number | null | undefined;
  /** Words or phrases to select wherever they stand, in any letter case. */
  always?: readonly string[] | null | undefined;
  /** Words or phrases that are never selected. It wins over `always`. */
  never?: readonly string[] | null | undefined;
  /** Phrases that are selected whole or not at all. */
  keep_together?: readonly string[] | null | undefined;
  /** Kinds of phrase that go before the others. */
  prefer?: readonly ("figures" | "names")[] | null | undefined;
  /** The markup of `Result.formatted`. */
  format?: Format | null | undefined;
  /** In place of `format`: your own opening and closing marker. */
  markers?: readonly [string, string] | null | undefined;
  /** With `markers`: how to escape the text. Default: `xml` if they are tags, else `none`. */
  escape?: "html" | "xml" | "none" | null | undefined;
  /** The unit of `start` and `end`. Default: `utf16`, as JavaScript's strings count. */
  offsets?: "codepoint" | "utf16" | "utf8" | null | undefined;
}

/** The body of POST /emphasize: a text, or a text already split into words, with options. */
export type TextRequest = TextOptions & ({ text: string } | { words: readonly string[] });

/** @internal Checked options. One that was not given is absent. */
export type Options = { readonly [Name in keyof TextOptions]?: NonNullable<TextOptions[Name]> };

/** @internal */
export interface Query {
  text: string;
  /** The text as the caller split it, if they did. */
  items?: readonly string[];
  options: Options;
}

interface Rule {
  allows(value: unknown): boolean;
  mustBe: string;
}

const TERMS: Rule = {
  allows: (value) => isListOf(value, (term) => isString(term, MAX_TERM_CHARS) && !isBlank(term)),
  mustBe:
    `a list of at most ${grouped(MAX_TERMS)} valid strings, none of them blank or over ` +
    `${MAX_TERM_CHARS} characters`,
};

const RULES: Record<keyof TextOptions, Rule> = {
  unit: oneOf("word", "phrase"),
  top_m: aNumber("a whole number, at least 1", (value) => Number.isInteger(value) && value >= 1),
  threshold: aNumber("a number from 0 to 1", (value) => value >= 0 && value <= 1),
  density: aNumber("a number over 0, up to 1", (value) => value > 0 && value <= 1),
  always: TERMS,
  never: TERMS,
  keep_together: TERMS,
  prefer: {
    allows: (value) => isListOf(value, (kind) => kind === "figures" || kind === "names"),
    mustBe: "a list out of `figures` and `names`",
  },
  format: oneOf(...FORMATS),
  markers: {
    allows: (value) =>
      isListOf(value, (marker) => isString(marker, MAX_MARKER_CHARS)) && value.length === 2,
    mustBe: `two valid strings of at most ${MAX_MARKER_CHARS} characters`,
  },
  escape: oneOf("html", "xml", "none"),
  offsets: oneOf("codepoint", "utf16", "utf8"),
};

/** @internal */
export function parseOptions(values: unknown): Options {
  const given: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(optionsObject(values))) {
    if (!Object.hasOwn(RULES, name)) {
      const known = Object.keys(RULES).join(", ");
      throw new InputError(`unknown field ${fieldName(name)}; the options are ${known}`);
    }
    if (value === null || value === undefined) continue;
    const rule = RULES[name as keyof TextOptions];
    if (!rule.allows(value)) throw new InputError(`\`${name}\`: must be ${rule.mustBe}`);
    given[name] = Array.isArray(value) ? [...value] : value; // the caller may change theirs
  }
  const options: Options = given;
  if (options.format && options.markers) {
    throw new InputError("give `format` or `markers`, not both");
  }
  if (options.top_m && options.density) {
    throw new InputError("give `top_m` or `density`, not both");
  }
  if (options.escape && !options.markers) {
    throw new InputError("`escape` goes with `markers`; a `format` escapes by itself");
  }
  return options;
}

/** @internal */
export function selectsPhrases(options: Options): boolean {
  if (options.unit) return options.unit === "phrase";
  return options.top_m === undefined && options.threshold === undefined;
}

/** @internal `escape`, or its default. */
export function escaping(options: Options) {
  return options.escape ?? (TAG.test(options.markers?.join("") ?? "") ? "xml" : "none");
}

/** @internal `input` is a text, or a request that holds a text or words. */
export function makeQuery(input: unknown, more: unknown, maxChars: number): Query {
  if (Array.isArray(input)) {
    throw new InputError("give many texts to `emphasizeBatch`, or one text's words as `{ words }`");
  }
  const request = isRecord(input) ? input : { text: input };
  const { text = null, words = null, ...rest } = { ...request, ...optionsObject(more) };
  const options = parseOptions(rest);
  if ((text === null) === (words === null)) {
    throw new InputError("give exactly one of `text` and `words`");
  }
  if (words === null) return textQuery(text, options, maxChars);
  if (!Array.isArray(words)) throw new InputError("`words` must be a list of strings");
  const items = [...words];
  if (!items.every((item) => typeof item === "string")) {
    throw new InputError("every item of `words` must be a string");
  }
  return { ...textQuery(items.join(" "), options, maxChars), items };
}

/** @internal */
export function textQuery(text: unknown, options: Options, maxChars: number): Query {
  if (typeof text !== "string") throw new InputError("a text must be a string");
  const count = characterCount(text);
  if (count > maxChars) {
    throw new InputError(
      `the text has ${grouped(count)} characters; the limit is ${grouped(maxChars)}`,
      "text_too_long",
    );
  }
  const position = text.search(LONE_SURROGATE);
  if (position >= 0) {
    throw new InputError(
      `the text has a lone surrogate at position ${position}; was an emoji cut in half?`,
    );
  }
  return { text, options };
}

/** @internal Whether the value is a plain object, and no list, buffer, URL or promise. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === "[object Object]";
}

function optionsObject(values: unknown): Record<string, unknown> {
  const object = values ?? {};
  if (isRecord(object)) return object;
  throw new InputError('the options must be an object, such as { format: "html" }');
}

function oneOf(...choices: readonly unknown[]): Rule {
  const mustBe = `one of ${choices.map((choice) => `\`${choice}\``).join(", ")}`;
  return { allows: (value) => choices.includes(value), mustBe };
}

function aNumber(mustBe: string, fits: (value: number) => boolean): Rule {
  return { allows: (value) => typeof value === "number" && fits(value), mustBe };
}

function isListOf(value: unknown, fits: (item: unknown) => boolean): value is unknown[] {
  // `every` would skip the holes of a sparse array.
  return Array.isArray(value) && value.length <= MAX_TERMS && [...value].every(fits);
}

function isString(value: unknown, maxChars: number): value is string {
  return (
    typeof value === "string" && characterCount(value) <= maxChars && !LONE_SURROGATE.test(value)
  );
}

/** A name that the caller sent, made short and printable enough for an error message. */
function fieldName(name: string): string {
  const shown = name.slice(0, MAX_NAME_CHARS).replace(/(?! )[\p{C}\p{Z}]/gu, "?");
  return `\`${shown}${name.length > MAX_NAME_CHARS ? "…" : ""}\``;
}

function grouped(number: number): string {
  return number.toLocaleString("en-US");
}
