/** What a caller can hand to `Emphasizer.load`. */

/** The contents of a bundle's three files. */
export interface BundleFiles {
  /** manifest.json: its bytes, its text, or the object that it holds. */
  manifest: Uint8Array | ArrayBuffer | string | object;
  /** model.onnx */
  network: Uint8Array | ArrayBuffer;
  /** tagger.bin */
  tagger: Uint8Array | ArrayBuffer;
}

/** @internal The path or URL of each file. */
export type BundleLocations = Record<keyof BundleFiles, string>;

/** The part of ONNX Runtime that EmpLite uses. All of its JavaScript packages have it. */
export interface OnnxRuntime {
  InferenceSession: { create(model: Uint8Array, options?: object): Promise<OnnxSession> };
  Tensor: new (type: "int32", data: Int32Array, dims: readonly number[]) => unknown;
}

export interface OnnxSession {
  readonly inputNames: readonly string[];
  run(feeds: object): Promise<Readonly<Record<string, { readonly data: unknown }>>>;
  release(): Promise<void>;
}
