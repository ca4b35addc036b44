/** Says which words of a short English text to emphasise. */

export { Emphasizer, type LoadOptions } from "./emphasizer.js";
export { BundleError, EmpLiteError, type ErrorCode, InputError } from "./errors.js";
export type { BundleFiles, OnnxRuntime } from "./model/sources.js";
export type { Format, TextOptions, TextRequest } from "./options.js";
export type { Notice, Reason, Result, Span, TopWord, Word } from "./results.js";
export { version } from "./version.js";
