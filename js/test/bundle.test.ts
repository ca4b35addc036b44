import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { type BundleFiles, Emphasizer } from "../src/index.js";

const BUNDLES = "../tests/service/model/stored_bundles";
const STORED = `${BUNDLES}/format-2`;
const read = (name: string) => readFileSync(`${STORED}/${name}`);
const manifest = JSON.parse(read("manifest.json").toString());
const files = { manifest, network: read("model.onnx"), tagger: read("tagger.bin") };

/** The stored bundle with some files replaced, and a manifest that agrees with them. */
function rehashed(changes: Partial<typeof files>): BundleFiles {
  const { network, tagger } = { ...files, ...changes };
  const sha256 = (content: Uint8Array) => createHash("sha256").update(content).digest("hex");
  const hashes = { "model.onnx": sha256(network), "tagger.bin": sha256(tagger) };
  return { manifest: { ...manifest, files: hashes }, network, tagger };
}

const sources = {
  "a path": STORED,
  "a file URL": pathToFileURL(STORED),
  "its files": files,
  "buffers, with a byte order mark in the manifest": {
    manifest: Buffer.from(`\ufeff${read("manifest.json")}`),
    network: new Uint8Array(files.network).buffer,
    tagger: new Uint8Array(files.tagger).buffer,
  },
};
for (const [name, model] of Object.entries(sources)) {
  test(`a stored bundle scores as it always did, from ${name}`, async () => {
    const { words, probabilities } = JSON.parse(read("expected.json").toString());
    const result = await (await Emphasizer.load({ model })).emphasize({ words });
    assert.equal(result.model, manifest.name);
    for (const [index, word] of result.words.entries()) {
      assert.ok(Math.abs(word.probability - probabilities[index]) < 1.01e-4, word.text);
    }
  });
}

const faults: [string, string | BundleFiles, RegExp][] = [
  ["a missing folder", "nowhere", /cannot read nowhere.manifest\.json/],
  ["the network in place of its folder", `${STORED}/model.onnx`, /cannot read .*manifest\.json/],
  ["a web address in Node", "https://localhost/model", /a folder on the disk/],
  ["a manifest that is not JSON", { ...files, manifest: "{" }, /manifest\.json is damaged/],
  ["a manifest that is a list", { ...files, manifest: "[]" }, /needs format_version/],
  ["a later format", { ...files, manifest: { format_version: 3 } }, /version 3.*upgrade emplite/],
  ["the first format", `${BUNDLES}/format-1`, /version 1.*`emplite upgrade OLD_FOLDER NEW_FOLDER`/],
  ["a cut network", { ...files, network: files.network.subarray(1) }, /model\.onnx is damaged/],
  ["a changed tagger", { ...files, tagger: files.network }, /tagger\.bin is damaged/],
  ["a network that is no ONNX", rehashed({ network: files.tagger }), /not an EmpLite model/],
  ["a tagger that is no gzip", rehashed({ tagger: files.network }), /not an EmpLite model/],
  ["a cut tagger", rehashed({ tagger: files.tagger.subarray(0, 60) }), /not an EmpLite model/],
];
for (const [name, model, message] of faults) {
  test(`${name} is refused`, () =>
    assert.rejects(Emphasizer.load({ model }), { name: "BundleError", message }));
}

test("the runtime's telemetry is off", () => {
  const script = 'await import("./dist/index.js"); console.log(process.env.ORT_DISABLE_TELEMETRY)';
  const printed = execFileSync(process.execPath, ["--input-type=module", "-e", script], {
    env: {},
  });
  assert.equal(printed.toString(), "1\n");
});
