import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Emphasizer, InputError, version } from "../src/index.js";

const emphasizer = await Emphasizer.load();

test("a text is marked up where its spans are", async () => {
  const result = await emphasizer.emphasize("Fresh <bread> every morning", { format: "html" });
  assert.ok(result.spans.length > 0);
  assert.equal(result.formatted!.split("<strong>").length - 1, result.spans.length);
  assert.equal(result.formatted!.replace(/<\/?strong>/g, ""), "Fresh &lt;bread&gt; every morning");
  assert.ok(!("formatted" in (await emphasizer.emphasize("Fresh bread"))));
});

test("offsets index a JavaScript string, unless the caller names another unit", async () => {
  const starts = async (offsets?: "codepoint" | "utf8") =>
    (await emphasizer.emphasize("🔥 Café sale", { offsets })).words.map((word) => word.start);
  assert.deepEqual(await starts(), [3, 8]);
  assert.deepEqual(await starts("codepoint"), [2, 7]);
  assert.deepEqual(await starts("utf8"), [5, 11]);
});

test("a request is like the body of POST /emphasize", async () => {
  const expected = await emphasizer.emphasize("Do not feed the ducks", { top_m: 2 });
  assert.deepEqual(await emphasizer.emphasize({ text: expected.text, top_m: 2 }), expected);
  const words = expected.text.split(" ");
  assert.deepEqual(await emphasizer.emphasize({ words }, { top_m: 2 }), expected);
});

test("a batch keeps its order, with an error in the place of a bad text", async () => {
  const texts = Array.from({ length: 300 }, (_, index) => `Save ${index} lives`);
  const results = await emphasizer.emphasizeBatch([...texts, "a".repeat(10_001), 5 as never, ""]);
  assert.deepEqual(
    results.map((result) => (result instanceof InputError ? result.code : result.text)),
    [...texts, "text_too_long", "invalid_request", ""],
  );
});

test("calls may overlap", async () => {
  const texts = ["Fast. Cheap. Reliable.", "Hello", "No entry after dark"];
  const together = await Promise.all(texts.map((text) => emphasizer.emphasize(text)));
  for (const [index, text] of texts.entries()) {
    assert.deepEqual(together[index], await emphasizer.emphasize(text));
  }
});

test("the limit counts code points, as the service does", async () => {
  const limited = await Emphasizer.load({ maxTextChars: 3 });
  assert.equal((await limited.emphasize("🔥🔥🔥")).text.length, 6);
  await assert.rejects(limited.emphasize("four"), { code: "text_too_long", message: /limit is 3/ });
  await assert.rejects(limited.emphasize({ words: ["ab", "c"] }), { code: "text_too_long" });
});

test("releasing lets running calls end, and refuses later ones", async () => {
  const own = await Emphasizer.load();
  const running = own.emphasize("One line\n\nAnd a second line that is ever so much longer");
  await own.release();
  assert.equal((await running).words.length, 12);
  await assert.rejects(own.emphasize("Hello"), { name: "EmpLiteError", message: /released/ });
});

test("a misused call says what to do", async () => {
  const calls: [() => unknown, RegExp][] = [
    [() => emphasizer.emphasize(["two", "texts"]), /emphasizeBatch/],
    [() => emphasizer.emphasize(), /exactly one of `text` and `words`/],
    [() => emphasizer.emphasize(Buffer.from("bytes")), /must be a string/],
    [() => emphasizer.emphasize("Hello", "html"), /options must be an object/],
    [() => emphasizer.emphasize("Hello", { topM: 1 }), /`topM`; the options are unit, top_m/],
    [() => emphasizer.emphasize("Hello", { threshold: Number.NaN }), /from 0 to 1/],
    [() => emphasizer.emphasizeBatch("one text"), /`texts` must be a list/],
    [() => new Emphasizer(), /await Emphasizer.load/],
    [() => Emphasizer.load("folder"), /takes one object/],
    [() => Emphasizer.load({ path: "folder" }), /model, runtime and maxTextChars/],
    [() => Emphasizer.load({ runtime: "node" }), /must be a module/],
    [() => Emphasizer.load({ model: new Uint8Array(8) }), /manifest, network, tagger/],
    [() => Emphasizer.load({ maxTextChars: "9" }), /must be a number/],
  ];
  for (const [call, message] of calls) await assert.rejects(async () => call(), message);
});

test("the version is the package's and Python's", () => {
  assert.equal(JSON.parse(readFileSync("package.json", "utf8")).version, version);
  assert.ok(readFileSync("../service/emplite/version.py", "utf8").includes(`"${version}"`));
});
