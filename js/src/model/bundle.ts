/** Load and check a model bundle: a manifest, a network and a tagger. */

import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { defaultRuntime, gunzip, locate, read } from "#platform";
import { BundleError, EmpLiteError, reason } from "../errors.js";
import { isRecord } from "../options.js";
import { Featurizer } from "./features.js";
import { Runtime } from "./runtime.js";
import type { BundleFiles, BundleLocations, OnnxRuntime } from "./sources.js";
import { Tagger } from "./tagger.js";
import { readVocabulary } from "./vocabulary.js";

const FORMAT_VERSION = 2;
const FILE_NAMES: BundleLocations = {
  manifest: "manifest.json",
  network: "model.onnx",
  tagger: "tagger.bin",
};
const TRIAL_TOKENS = ["The", "BIG", "sale", "of", "the", "year", "is", "on", "!"];

export interface Bundle {
  name: string;
  runtime: Runtime;
  featurizer: Featurizer;
  tagger: Tagger;
}

interface Manifest {
  name: string;
  /** The sha256 of each file that scoring loads. */
  files: Record<string, unknown>;
}

export async function loadBundle(
  source: string | URL | BundleFiles | undefined,
  givenRuntime: OnnxRuntime | undefined,
): Promise<Bundle> {
  const [{ name, network, packedTagger, location }, onnx] = await Promise.all([
    readChecked(source),
    givenRuntime ?? importRuntime(),
  ]);
  let runtime: Runtime | undefined;
  try {
    const vocabulary = readVocabulary(network);
    const featurizer = new Featurizer(vocabulary);
    const tagger = new Tagger(await gunzip(packedTagger));
    runtime = await Runtime.open(onnx, network);
    const bundle = { name, runtime, featurizer, tagger };
    // The last word has the highest id, so this also shows that table and vocabulary agree.
    await tryOut(bundle, [...TRIAL_TOKENS, vocabulary.at(-1)!]);
    return bundle;
  } catch (cause) {
    await runtime?.release();
    if (cause instanceof EmpLiteError) throw cause;
    const message = `the files of ${location} are not an EmpLite model`;
    throw new BundleError(`${message}: ${reason(cause)}`, { cause });
  }
}

async function importRuntime(): Promise<OnnxRuntime> {
  try {
    return await defaultRuntime();
  } catch (cause) {
    throw new EmpLiteError(`cannot start ONNX Runtime: ${reason(cause)}`, { cause });
  }
}

async function readChecked(source: unknown) {
  const locations = isBundleFiles(source) ? FILE_NAMES : locateFiles(source);
  const fetchOne = async <Part extends keyof BundleFiles>(part: Part) => {
    try {
      return isBundleFiles(source) ? source[part] : await read(locations[part]);
    } catch (cause) {
      throw new BundleError(`cannot read ${locations[part]}: ${reason(cause)}`, { cause });
    }
  };
  const reads = [fetchOne("manifest"), fetchOne("network"), fetchOne("tagger")] as const;
  // All are read at once, but judged in order: a bundle of another format has other files.
  await Promise.allSettled(reads);
  const { name, files } = parseManifest(await reads[0], locations.manifest);
  const checked = (part: "network" | "tagger", file: Uint8Array | ArrayBuffer) => {
    const content = toBytes(file);
    // crypto.subtle is missing from React Native, and from pages without HTTPS.
    if (bytesToHex(sha256(content)) === files[FILE_NAMES[part]]) return content;
    throw new BundleError(`${locations[part]} is damaged: its sha256 is not the manifest's`);
  };
  const network = checked("network", await reads[1]);
  const packedTagger = checked("tagger", await reads[2]);
  return { name, network, packedTagger, location: locations.manifest };
}

function locateFiles(source: unknown): BundleLocations {
  if (!(source === undefined || typeof source === "string" || source instanceof URL)) {
    throw new TypeError(
      "`model` must be a folder, or { manifest, network, tagger } with the contents of " +
        Object.values(FILE_NAMES).join(", "),
    );
  }
  try {
    return locate(source);
  } catch (cause) {
    throw new BundleError(reason(cause), { cause });
  }
}

function parseManifest(content: BundleFiles["manifest"], location: string): Manifest {
  let manifest: unknown = isBytes(content) ? new TextDecoder().decode(toBytes(content)) : content;
  try {
    if (typeof manifest === "string") manifest = JSON.parse(manifest.replace(/^\ufeff/, ""));
  } catch (cause) {
    throw new BundleError(`${location} is damaged: ${reason(cause)}`, { cause });
  }
  const { format_version: version, name, files } = isRecord(manifest) ? manifest : ({} as never);
  if (typeof version === "number" && version !== FORMAT_VERSION) {
    const remedy =
      version < FORMAT_VERSION
        ? "convert its folder with the Python package: `emplite upgrade OLD_FOLDER NEW_FOLDER`"
        : "upgrade emplite";
    throw new BundleError(
      `${location} has format version ${version}, and this release reads only ` +
        `${FORMAT_VERSION}; ${remedy}`,
    );
  }
  if (version !== FORMAT_VERSION || typeof name !== "string" || !isRecord(files)) {
    throw new BundleError(`${location} is damaged: it needs format_version, name and files`);
  }
  return { name, files };
}

async function tryOut({ featurizer, tagger, runtime }: Bundle, tokens: string[]): Promise<void> {
  const features = featurizer.describe(tokens);
  const tags = tagger.tag(features.map((token) => token.key));
  const { probabilities, joins } = (await runtime.score([{ features, tags }]))[0]!;
  const isProbability = (value: number | null) => value === null || (value >= 0 && value <= 1);
  if (
    probabilities.length !== tokens.length ||
    ![...probabilities, ...joins].every(isProbability)
  ) {
    throw new Error("its outputs are not a probability for each token");
  }
}

function isBundleFiles(value: unknown): value is BundleFiles {
  return isRecord(value) && !!value.manifest && isBytes(value.network) && isBytes(value.tagger);
}

function isBytes(value: unknown): value is Uint8Array | ArrayBuffer {
  return ArrayBuffer.isView(value) || value instanceof ArrayBuffer;
}

function toBytes(content: Uint8Array | ArrayBuffer): Uint8Array {
  if (!ArrayBuffer.isView(content)) return new Uint8Array(content);
  return new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
}
