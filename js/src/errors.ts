/** The errors that EmpLite throws. */

export type ErrorCode = "invalid_request" | "text_too_long";

/** Base of every EmpLite error. */
export class EmpLiteError extends Error {
  override name = "EmpLiteError";
}

/** The caller's input is wrong. The message never quotes the text. */
export class InputError extends EmpLiteError {
  override name = "InputError";
  /** A stable name for programs, the same as over HTTP. */
  readonly code: ErrorCode;

  constructor(message: string, code: ErrorCode = "invalid_request") {
    super(message);
    this.code = code;
  }
}

/** A model bundle is missing, damaged or of an unknown format. */
export class BundleError extends EmpLiteError {
  override name = "BundleError";
}

/** @internal What went wrong. Runtimes do not always throw an `Error`. */
export function reason(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
