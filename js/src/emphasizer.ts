/** The library's front door: check a call, then score, select and mark up. */

import { answer } from "./answer.js";
import { EmpLiteError, InputError } from "./errors.js";
import { type Bundle, loadBundle } from "./model/bundle.js";
import { score } from "./model/scorer.js";
import type { BundleFiles, OnnxRuntime } from "./model/sources.js";
import {
  isRecord,
  MAX_TEXT_CHARS,
  makeQuery,
  parseOptions,
  type Query,
  type TextOptions,
  type TextRequest,
  textQuery,
} from "./options.js";
import type { Result } from "./results.js";

const TEXTS_AT_ONCE = 256;

export interface LoadOptions {
  /**
   * A bundle: its folder's path (in Node) or URL (in a page or a worker), or its files' contents.
   * Default: the model that comes with the package.
   */
  model?: string | URL | BundleFiles | undefined;
  /** The module `onnxruntime-node` or `onnxruntime-react-native`. Default: `onnxruntime-web`. */
  runtime?: OnnxRuntime | undefined;
  /** A text with more code points is refused. Default: 10,000. */
  maxTextChars?: number | undefined;
}

/** Scores texts with one model bundle. Load it once; calls may overlap. */
export class Emphasizer {
  #bundle: Bundle | undefined;
  readonly #maxTextChars: number;
  readonly #running = new Set<Promise<unknown>>();

  private constructor(bundle: Bundle, maxTextChars: number) {
    if (!bundle?.runtime) throw new TypeError("make an Emphasizer with `await Emphasizer.load()`");
    this.#bundle = bundle;
    this.#maxTextChars = maxTextChars;
  }

  /**
   * Load a model.
   *
   * @throws {BundleError} The bundle is missing, damaged or of a later format.
   */
  static async load(options: LoadOptions = {}): Promise<Emphasizer> {
    const { model, runtime, maxTextChars = MAX_TEXT_CHARS, ...unknown } = options ?? {};
    if (!isRecord(options) || Object.keys(unknown).length) {
      throw new TypeError("`load` takes one object, with any of model, runtime and maxTextChars");
    }
    if (runtime !== undefined && !(runtime?.InferenceSession && runtime.Tensor)) {
      throw new TypeError('`runtime` must be a module, as from `await import("onnxruntime-node")`');
    }
    if (typeof maxTextChars !== "number" || !(maxTextChars >= 1)) {
      throw new TypeError("`maxTextChars` must be a number, at least 1");
    }
    return new Emphasizer(await loadBundle(model, runtime), maxTextChars);
  }

  /**
   * Score a text, and select what to emphasise.
   *
   * @param text The text, or an object like the body of POST /emphasize. With `{ words }`, each
   *   item gets exactly one entry in the result.
   * @param options What to select and how to mark it up.
   * @throws {InputError} The text or an option is wrong.
   */
  async emphasize(text: string | TextRequest, options?: TextOptions): Promise<Result> {
    const [result] = await this.#run([makeQuery(text, options, this.#maxTextChars)]);
    return result!;
  }

  /**
   * Score many texts together. A bad one's error is returned in its place.
   *
   * @param texts Any number of texts.
   * @param options The same for every text.
   * @throws {InputError} An option is wrong.
   */
  async emphasizeBatch(
    texts: Iterable<string>,
    options?: TextOptions,
  ): Promise<(Result | InputError)[]> {
    if (typeof texts !== "object" || !texts?.[Symbol.iterator]) {
      throw new InputError("`texts` must be a list of strings");
    }
    const shared = parseOptions(options);
    const checked = Array.from(texts, (text) => {
      try {
        return textQuery(text, shared, this.#maxTextChars);
      } catch (error) {
        if (error instanceof InputError) return error;
        throw error;
      }
    });
    const isQuery = (item: Query | InputError): item is Query => !(item instanceof InputError);
    const results = await this.#run(checked.filter(isQuery));
    let next = 0;
    return checked.map((item) => (isQuery(item) ? results[next++]! : item));
  }

  /** Free the runtime's memory, once the calls under way have ended. Later calls are refused. */
  async release(): Promise<void> {
    const bundle = this.#bundle;
    this.#bundle = undefined;
    await Promise.allSettled(this.#running);
    await bundle?.runtime.release();
  }

  async #run(queries: readonly Query[]): Promise<Result[]> {
    if (!this.#bundle) throw new EmpLiteError("this Emphasizer was released; load another");
    const running = answerAll(this.#bundle, queries);
    this.#running.add(running);
    return running.finally(() => this.#running.delete(running));
  }
}

async function answerAll(bundle: Bundle, queries: readonly Query[]): Promise<Result[]> {
  const results: Result[] = [];
  while (results.length < queries.length) {
    const some = queries.slice(results.length, results.length + TEXTS_AT_ONCE);
    const texts = some.map((query) => query.items ?? query.text);
    for (const [index, scored] of (await score(bundle, texts)).entries()) {
      results.push(answer(scored, some[index]!.options, bundle.name));
    }
  }
  return results;
}
