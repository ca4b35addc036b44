/** Find the words in a run of characters that has no space in it, and split them into tokens. */

import { firstCharacter, isAlphanumeric } from "./characters.js";
import { bounds, either, r } from "./patterns.js";
import { OPAQUE, SILENT, UNKNOWN_VALUE } from "./placeholders.js";
import {
  ABBREVIATIONS_WITH_STOP,
  CLITICS,
  DOMAINS,
  FILE_EXTENSIONS,
  FUSED_WORDS,
} from "./tables.js";

/** A word, or some punctuation or emoji. */
export interface Piece {
  start: number;
  end: number;
  tokens: string[];
  isWord: boolean;
  selectable: boolean;
}

function anyOf(words: Iterable<string>): string {
  return either(...[...words].sort()).replaceAll(".", r`\.`);
}

// These patterns take linear time: a repeat is bounded, or nothing after it can fail.
const ALNUM = r`[\p{L}\p{N}\p{M}]`;
const IN_WORD = r`\p{L}\p{N}\p{M}_`;
const DIGIT = r`\p{Nd}`;
const END = `(?!${ALNUM})`;
const NO_VOWEL = `[b-df-hj-np-tv-xz]{1,5}${END}`;

const LABEL = r`[\p{L}\p{N}][\p{L}\p{N}-]{0,62}`;
const URL_PART = r`[${IN_WORD}/#%&=+@$~^|\\-]|\([^()<>"]{0,99}\)|\[[^\[\]<>"]{0,99}\]`;
// Punctuation belongs to a URL only when more of the URL follows it, and brackets only in pairs.
export const URL_TAIL = `(?:[.,;:!?'*]{0,32}(?:${URL_PART}))+`;
const LINK = either(
  r`(?:[a-z]{2,12}://|www\.|mailto:)${URL_TAIL}`,
  r`(?=[^@]{1,64}@)[${IN_WORD}][${IN_WORD}%+'-]*(?:\.[${IN_WORD}%+'-]+)*` +
    r`@(?:${LABEL}\.){1,6}\p{L}{2,24}${END}`,
  r`(?:${LABEL}\.){1,5}(?:${anyOf(DOMAINS)}|[a-z]{2,8}(?=/))${END}` +
    `(?:(?=/|:${DIGIT}|[?#][${IN_WORD}])${URL_TAIL})?`,
);
const MENTION = r`(?<![${IN_WORD}%])@[\p{L}_][${IN_WORD}]*(?:['.-][${IN_WORD}]+)*`;

const EXTENSION = either(
  `(?:${anyOf(FILE_EXTENSIONS)}|[a-z]{1,4}${DIGIT}[a-z${DIGIT}]?|7z)${END}`,
  NO_VOWEL,
);
const PREFIX = either(
  `(?<![${IN_WORD}%])[#@]_{0,8}`, // #tag, @8pm
  r`(?<![${IN_WORD}.%)-])[-+]?\p{Sc}?\.?(?=${DIGIT})|\p{Sc}(?=${DIGIT})`, // -5, $5, .5
  r`(?<![^("'/\[])\.(?=\p{L})`, // .NET
  r`\\`, // the \n of a string in a program
);
const JOINER = either(
  r`['&\\-]|_+|(?<=${DIGIT})[.,:/](?=${DIGIT})|(?<=${DIGIT})°`,
  r`(?<=${DIGIT}\p{L}?)[%°\p{Sc}]?-\p{Sc}?(?=${DIGIT})`, // 10%-20%, $10-$25
  r`\.(?=(?:[${IN_WORD}-]{1,32}\.){0,2}${EXTENSION})`, // setup.exe, 3.x
  r`(?<=${ALNUM}_${ALNUM}{1,32})\.`, // id_rsa.pub
  r`(?<=${DIGIT}-\p{L}{1,8})\.(?=${DIGIT})`, // 2.0-beta.1
  // Censored words. After one !, @ or # another word may begin, but it would have a vowel.
  r`(?<=\p{L})(?:[*$]|[*$#@%][*$#@%!&]{1,8})(?=\p{L})`,
  r`(?<=\p{L})(?<!#\p{L}{1,32})[!@#](?=${NO_VOWEL})`,
);
const SUFFIX = either(
  r`(?<=${DIGIT})(?:%%?|[‰°]|\p{Sc}(?!${DIGIT}))`,
  r`(?:\+\+?|(?<=(?<![${IN_WORD}])\p{L})#)(?![${IN_WORD}+])`, // C++, C#
  // f*** and a$$, but not the end of **bold**
  r`(?<=(?<![${IN_WORD}*'])(?:\p{L}|[b-df-hj-np-tv-xz]{2}))[*$#@%]{2,8}`,
  r`(?<=(?<![\p{L}*])\p{L}{2,8})\*{3,8}`,
);
const WORD = either(
  r`(?:(?:\p{L}\.){2,12}|${anyOf(ABBREVIATIONS_WITH_STOP)}\.)${END}(?:['-]${ALNUM}+)*`,
  r`\p{L}(?:\.\p{L}){1,7}${END}`,
  r`(?:and/or|\p{L}/\p{L})(?!${ALNUM}|[+#])`,
  r`${PREFIX}?[\p{L}\p{N}]${ALNUM}*(?:${JOINER}${ALNUM}+)*${SUFFIX}?`,
);
const PIECE = new RegExp(
  either(
    `(?<address>${LINK}|${MENTION})|(?<word>${WORD})|(?<silent>${SILENT})`,
    r`[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}]+`,
    r`(?<mark>.)\k<mark>*`,
  ),
  "gsu",
);
// Elsewhere an en dash is a dash: "dream big–never stop".
const DASH_OF_RANGE =
  /(?<=\p{Nd}[\p{L}%°\p{Sc}]{0,3}|^[ap]\.?m\.?|\p{Lu}\p{L}{0,11}\.?)–(?=\p{Sc}?\p{Nd}|\p{Lu})/gu;
const SIGNED_NUMBER = /^([\p{Sc}#](?=\p{Nd}))?(.+?)((?<=\p{Nd})[%+])?$/u;
const REPEATED_MARKS: Record<string, string> = { ".": "...", "-": "--", "'": '"' };

/** Cut up a run of folded text, in which placeholders have been replaced. */
export function pieces(run: string): Piece[] {
  if (CLITICS.has(run.toLowerCase())) {
    return [{ start: 0, end: run.length, tokens: [run], isWord: true, selectable: true }];
  }
  const chunk = run.includes("–") ? run.replace(DASH_OF_RANGE, "-") : run;
  // This stands in for the `i` flag, with which the pattern takes twice as long to compile.
  const lower = chunk.replace(/[A-Zİ]/g, (capital) => capital.toLowerCase()[0]!);
  return Array.from(lower.matchAll(PIECE), (match) => {
    const { start, end } = bounds(match);
    const { address, word, silent } = match.groups!;
    const text = chunk.slice(start, end).replaceAll(OPAQUE, UNKNOWN_VALUE);
    const isWord = Boolean(word || address || silent);
    const tokens = word ? splitWord(text) : silent ? [] : [address ? text : punctuation(text)];
    return { start, end, tokens, isWord, selectable: !!word && !word.includes(OPAQUE) };
  });
}

function punctuation(run: string): string {
  const mark = firstCharacter(run);
  if ("–—".includes(mark)) return "--";
  return run === mark ? mark : (REPEATED_MARKS[mark] ?? mark);
}

/** Split as the Penn Treebank does, because the labelled corpora are split that way. */
function splitWord(word: string): string[] {
  const lower = word.toLowerCase();
  if (FUSED_WORDS.has(lower)) return [word.slice(0, 3), word.slice(3)];
  if (isAlphanumeric(word)) return [word];
  for (const length of [3, 2]) {
    if (word.length > length && CLITICS.has(lower.slice(-length))) {
      return [word.slice(0, -length), word.slice(-length)];
    }
  }
  return SIGNED_NUMBER.exec(word)?.slice(1).filter(Boolean) ?? [word];
}
