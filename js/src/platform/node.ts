/** Node: files come from the disk. */

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { BundleLocations, OnnxRuntime } from "../model/sources.js";

export function locate(folder: string | URL | undefined): BundleLocations {
  const place = folder ?? new URL("../../model", import.meta.url);
  const isUrl = /^[a-z]{2,}:\/\//i.test(String(place));
  if (isUrl && !String(place).startsWith("file:")) {
    throw new Error("in Node, `model` is a folder on the disk, or the contents of its files");
  }
  const path = isUrl ? fileURLToPath(place) : String(place);
  return {
    manifest: join(path, "manifest.json"),
    network: join(path, "model.onnx"),
    tagger: join(path, "tagger.json.xz"),
  };
}

export function read(location: string): Promise<Uint8Array> {
  return readFile(location);
}

export async function defaultRuntime(): Promise<OnnxRuntime> {
  const runtime = await import("onnxruntime-web");
  runtime.env.wasm.numThreads ??= 1; // more threads only slow a network this small
  return runtime;
}
