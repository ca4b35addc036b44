/** Node: files come from the disk. */

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import type { BundleLocations, OnnxRuntime } from "../model/sources.js";

process.env.ORT_DISABLE_TELEMETRY = "1"; // onnxruntime-node reads it as its first session opens

export function locate(folder: string | URL | undefined): BundleLocations {
  if (folder === undefined) {
    // Bundlers recognise exactly this form, and copy the files to their output.
    return {
      manifest: fileURLToPath(new URL("../../model/manifest.json", import.meta.url).href),
      network: fileURLToPath(new URL("../../model/model.onnx", import.meta.url).href),
      tagger: fileURLToPath(new URL("../../model/tagger.bin", import.meta.url).href),
    };
  }
  const isUrl = /^[a-z]{2,}:\/\//i.test(String(folder));
  if (isUrl && !String(folder).startsWith("file:")) {
    throw new Error("in Node, `model` is a folder on the disk, or the contents of its files");
  }
  const path = isUrl ? fileURLToPath(folder) : String(folder);
  return {
    manifest: join(path, "manifest.json"),
    network: join(path, "model.onnx"),
    tagger: join(path, "tagger.bin"),
  };
}

export function read(location: string): Promise<Uint8Array> {
  return readFile(location);
}

export const gunzip: (packed: Uint8Array) => Uint8Array | Promise<Uint8Array> = gunzipSync;

export async function defaultRuntime(): Promise<OnnxRuntime> {
  const runtime = await import("onnxruntime-web");
  runtime.env.wasm.numThreads ??= 1; // more threads only slow a network this small
  // Bundled, as in Next.js, the runtime loses sight of its own files. A bundler resolves these
  // names and copies the files; without one they lead nowhere, and the runtime needs no help.
  const mjs = new URL("onnxruntime-web/ort-wasm-simd-threaded.mjs", import.meta.url).href;
  const wasm = new URL("onnxruntime-web/ort-wasm-simd-threaded.wasm", import.meta.url).href;
  if (existsSync(new URL(wasm))) runtime.env.wasm.wasmPaths ??= { mjs, wasm };
  return runtime;
}
