/** Run the ONNX network on one CPU thread. */

import { EmpLiteError, reason } from "../errors.js";
import { roundHalfToEven } from "../numbers.js";
import { networkInputs, type TaggedTokens } from "./features.js";
import type { OnnxRuntime, OnnxSession } from "./sources.js";

const FOUR_DECIMALS = 10_000;
const MAX_RUN_TOKENS = 512;
const RUN_COST_IN_TOKENS = 16;
const SESSION_OPTIONS = {
  intraOpNumThreads: 1,
  interOpNumThreads: 1,
  enableMemPattern: false, // it keeps a plan for every input shape ever seen
  logSeverityLevel: 4,
};

export interface TokenScores {
  probabilities: number[];
  /** Each token's join to the next, or null where the network gave none. */
  joins: (number | null)[];
}

export class Runtime {
  readonly #onnx: OnnxRuntime;
  readonly #session: OnnxSession;

  private constructor(onnx: OnnxRuntime, session: OnnxSession) {
    this.#onnx = onnx;
    this.#session = session;
  }

  static async open(onnx: OnnxRuntime, model: Uint8Array): Promise<Runtime> {
    try {
      // onnxruntime-web adds its own entries to the options, so it gets a copy.
      return new Runtime(onnx, await onnx.InferenceSession.create(model, { ...SESSION_OPTIONS }));
    } catch (cause) {
      // The runtime fetches its WebAssembly at this point, and that failure is not the model's.
      if (!reason(cause).includes("no available backend")) throw cause;
      throw new EmpLiteError(`cannot start ONNX Runtime: ${reason(cause)}`, { cause });
    }
  }

  /** Each token's rounded outputs. Padding and the other texts do not change them. */
  async score(texts: readonly TaggedTokens[]): Promise<TokenScores[]> {
    const lengths = texts.map((text) => text.features.length);
    const scores = new Array<TokenScores>(texts.length);
    for (const group of similarLengths(lengths)) {
      const { probabilities, joins } = await this.#run(group.map((index) => texts[index]!));
      if (!probabilities) throw new Error("the network has no output `probabilities`");
      const width = lengths[group[0]!]!;
      for (const [row, index] of group.entries()) {
        const [start, size] = [row * width, lengths[index]!];
        const inner = joins ? rounded(joins.data, start, size - 1) : Array(size - 1).fill(null);
        scores[index] = {
          probabilities: rounded(probabilities.data, start, size),
          joins: [...inner, null],
        };
      }
    }
    return scores;
  }

  release(): Promise<void> {
    return this.#session.release();
  }

  #run(texts: readonly TaggedTokens[]): ReturnType<OnnxSession["run"]> {
    // A model has only the inputs that its recipe uses.
    const feeds = Object.entries(networkInputs(texts))
      .filter(([name]) => this.#session.inputNames.includes(name))
      .map(([name, { data, dims }]) => [name, new this.#onnx.Tensor("int32", data, dims)]);
    return this.#session.run(Object.fromEntries(feeds));
  }
}

function rounded(output: unknown, start: number, size: number): number[] {
  const values = (output as Float32Array).subarray(start, start + size);
  return Array.from(values, (value) => roundHalfToEven(value * FOUR_DECIMALS) / FOUR_DECIMALS);
}

/** Groups of indices; a new one starts where padding would cost more than another run. */
function* similarLengths(lengths: readonly number[]): Generator<number[]> {
  let group: number[] = [];
  let padding = 0;
  for (const index of [...lengths.keys()].sort((a, b) => lengths[b]! - lengths[a]!)) {
    const width = lengths[group[0] ?? index]!;
    padding += width - lengths[index]!;
    if (padding > RUN_COST_IN_TOKENS || width * group.length >= MAX_RUN_TOKENS) {
      yield group;
      [group, padding] = [[], 0];
    }
    group.push(index);
  }
  if (group.length) yield group;
}
