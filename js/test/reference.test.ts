/** The cases that Python wrote into tests/reference, or into the folder that a test names. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { answer } from "../src/answer.js";
import { InputError } from "../src/errors.js";
import { Featurizer, networkInputs } from "../src/model/features.js";
import { windows } from "../src/model/windows.js";
import { MAX_TEXT_CHARS, makeQuery, parseOptions } from "../src/options.js";
import { offsetConverter } from "../src/text/offsets.js";
import { sentenceStops } from "../src/text/sentences.js";
import { tokenize, tokenizeItems } from "../src/text/tokens.js";

const FOLDER = process.env.EMPLITE_TEST_CASES ?? "../tests/reference";

function readCases(name: string) {
  const lines = readFileSync(`${FOLDER}/${name}.jsonl`, "utf8").trimEnd().split("\n");
  return lines.map((line) => JSON.parse(line));
}

/** Like `assert.deepEqual`, but a failure also shows the input. */
function assertSame(input: unknown, actual: unknown, expected: unknown) {
  try {
    assert.deepEqual(actual, expected);
  } catch (error) {
    assert.fail(`Python differs on ${JSON.stringify(input)}\n${(error as Error).message}`);
  }
}

test("tokens, sentences, windows and features", () => {
  for (const { given, ...expected } of readCases("tokens")) {
    const isText = typeof given === "string";
    const tokenized = isText ? tokenize(given) : tokenizeItems(given);
    const at = offsetConverter(isText ? given : given.join(" "), "codepoint");
    const features = new Featurizer([]).describe(tokenized.tokens);
    const inputs = networkInputs([{ features, tags: [] }]);
    const actual = {
      tokens: tokenized.tokens,
      words: tokenized.words.map((w) => [at(w.start), at(w.end), w.first, w.stop, w.selectable]),
      sentence_stops: sentenceStops(tokenized),
      windows: windows(tokenized),
      keys: features.map((token) => token.key),
      case_ids: [...inputs.case_ids.data],
      repeat_ids: [...inputs.repeat_ids.data],
    };
    assertSame(given, actual, expected);
  }
});

test("selection and markup", () => {
  for (const { scored: recorded, answers } of readCases("answers")) {
    const characters = [...recorded.text];
    const inUtf16 = (offset: number) => characters.slice(0, offset).join("").length;
    const scored = {
      ...recorded,
      words: recorded.words.map(([start, end, ...rest]) => {
        const [form, key, tag, known, probability, join, punctuation, selectable] = rest;
        const place = { start: inUtf16(start), end: inUtf16(end) };
        return { ...place, form, key, tag, known, probability, join, punctuation, selectable };
      }),
      sentences: recorded.sentences.map(([start, stop]) => ({ start, stop })),
    };
    for (const { options, ...expected } of answers) {
      const result = answer(scored, parseOptions(options), "recorded");
      const actual = {
        top: result.top.map((word) => word.index),
        spans: result.spans.map(Object.values),
        formatted: result.formatted ?? null,
        warnings: result.warnings.map(Object.values),
      };
      assertSame([scored.text, options], actual, expected);
    }
  }
});

test("errors", () => {
  for (const { request, code, message } of readCases("errors")) {
    assert.throws(
      () => makeQuery(request, undefined, MAX_TEXT_CHARS),
      (error) => {
        assert.ok(error instanceof InputError);
        assertSame(request, [error.code, error.message.split(":")[0]], [code, message]);
        return true;
      },
    );
  }
});
