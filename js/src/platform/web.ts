/** A page or a web worker: files are fetched. */

import type { BundleLocations, OnnxRuntime } from "../model/sources.js";

export function locate(folder: string | URL | undefined): BundleLocations {
  if (folder === undefined) {
    // Bundlers recognise exactly this form, and copy the files to their output.
    return {
      manifest: new URL("../../model/manifest.json", import.meta.url).href,
      network: new URL("../../model/model.onnx", import.meta.url).href,
      tagger: new URL("../../model/tagger.bin", import.meta.url).href,
    };
  }
  const inFolder = (name: string) => {
    const url = new URL(folder, globalThis.document?.baseURI ?? globalThis.location?.href);
    url.pathname = url.pathname.replace(/\/?$/, `/${name}`);
    return url.href;
  };
  return {
    manifest: inFolder("manifest.json"),
    network: inFolder("model.onnx"),
    tagger: inFolder("tagger.bin"),
  };
}

export async function read(location: string): Promise<Uint8Array> {
  const response = await fetch(location);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const content = new Uint8Array(await response.arrayBuffer());
  // Many servers answer an unknown path with the site's front page.
  if (content[0] === "<".charCodeAt(0)) throw new Error("the server answered with a web page");
  return content;
}

export async function gunzip(packed: Uint8Array): Promise<Uint8Array> {
  const stream = new Blob([packed.slice()]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export async function defaultRuntime(): Promise<OnnxRuntime> {
  const runtime = await import("onnxruntime-web/wasm"); // half the size of the build with WebGPU
  runtime.env.wasm.numThreads ??= 1; // more threads only slow a network this small
  return runtime;
}
