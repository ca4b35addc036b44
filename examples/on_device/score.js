// Score tokens with the ONNX file alone: no Python and no tagger. See docs/on-device.md.
// This shows the network's inputs, for a port to another language. In JavaScript, use ../../js.
import { readFileSync } from "node:fs";
import * as ort from "onnxruntime-web";

const [modelPath, ...tokens] = process.argv.slice(2);

function fail(cause) {
  console.error(`score.js: ${cause}`);
  console.error(`usage: node score.js path/to/model.onnx Do "n't" miss our winter sale !`);
  process.exit(2);
}
if (!tokens.length) fail("give a model and at least one token");
if (!tokens.every((token) => /^\S+$/.test(token))) {
  fail("give each token as an argument of its own; the npm package emplite takes raw text");
}

// onnxruntime-web does not expose a model's metadata, so walk the protobuf to it.
function* fields(bytes) {
  let at = 0;
  const varint = () => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      value += (bytes[at] & 127) * scale;
      if (bytes[at++] < 128) return value;
    }
  };
  while (at < bytes.length) {
    const [tag, length] = [varint(), varint()];
    if (tag % 8 === 2) yield [tag >> 3, bytes.subarray(at, (at += length))];
  }
}

let model, session;
try {
  model = readFileSync(modelPath);
  ort.env.wasm.numThreads = 1;
  session = await ort.InferenceSession.create(model);
} catch (error) {
  fail(`cannot load ${modelPath}: ${error.message}`);
}
const METADATA_FIELD = 14;
const vocabulary = [...fields(model)]
  .filter(([number]) => number === METADATA_FIELD)
  .map(([, entry]) => [...fields(entry)].map(([, text]) => new TextDecoder().decode(text)))
  .find(([name]) => name === "vocabulary")?.[1];
if (!vocabulary) fail(`${modelPath} is not an EmpLite model: it has no vocabulary`);
const wordIds = new Map(vocabulary.split("\n").map((word, line) => [word, line + 2]));

function keyOf(token) {
  const folded = token.toUpperCase().toLowerCase().replaceAll("ς", "σ");
  return folded.normalize("NFD").replace(/\p{Mn}/gu, "") || token;
}

function characterIds(key) {
  const codes = [...key].map((letter) => letter.codePointAt(0)).map((c) => (c < 128 ? c : 1));
  const kept = codes.length > 12 ? [...codes.slice(0, 8), ...codes.slice(-4)] : codes;
  return [...kept, ...Array(12 - kept.length).fill(0)];
}

function caseId(token) {
  if ([...token].length < 2 || token.toLowerCase() === "n't") return 0;
  if (/^\p{Lu}/u.test(token)) return /\p{Ll}/u.test(token) ? 2 : 3;
  return /^\p{Ll}/u.test(token) ? 1 : 0;
}

const stemOf = (key) => [...key].slice(0, 4).join("");

function repeatId(key, index, keys) {
  const echo = (others) => others.map(stemOf).includes(stemOf(key)) + others.includes(key);
  return 3 * echo(keys.slice(0, index)) + echo(keys.slice(index + 1));
}

const keys = tokens.map(keyOf);
const cases = tokens.map(caseId);
if (new Set([0, ...cases]).size <= 2) cases.fill(0);
const tensor = (values, ...shape) => new ort.Tensor("int32", Int32Array.from(values), shape);

const inputs = {
  word_ids: tensor(keys.map((key) => wordIds.get(key) ?? 1), 1, keys.length),
  character_ids: tensor(keys.flatMap(characterIds), 1, keys.length, 12),
  case_ids: tensor(cases, 1, keys.length),
  repeat_ids: tensor(keys.map(repeatId), 1, keys.length),
  tag_ids: tensor(keys.map(() => 0), 1, keys.length),
  lengths: tensor([keys.length], 1),
};
const used = Object.fromEntries(session.inputNames.map((name) => [name, inputs[name]]));
const { probabilities } = await session.run(used);
tokens.forEach((token, index) => console.log(`${token}\t${probabilities.data[index].toFixed(5)}`));
