/**
 * Decompress an .xz file, as Python's `lzma.compress` and the xz tool write it.
 *
 * The libraries for this need WebAssembly or Node, and React Native has neither. The manifest's
 * hash has already been checked, so the file's own checksums are skipped.
 * Format: https://tukaani.org/xz/xz-file-format.txt
 */

import { LzmaDecoder } from "./lzma.js";

const MAGIC = [0xfd, 0x37, 0x7a, 0x58, 0x5a, 0x00];
const STREAM_HEADER_BYTES = 12;
const CHECK_BYTES: Record<number, number> = { 0: 0, 1: 4, 4: 8, 10: 32 };

// An LZMA2 chunk's first byte says how the chunk is stored, and how much it resets.
const STORED_AFTER_RESET = 0x01;
const COMPRESSED = 0x80;
const RESETS_STATE = 0xa0;
const SETS_PROPERTIES = 0xc0;
const RESETS_DICTIONARY = 0xe0;

export function decompressXz(file: Uint8Array): Uint8Array {
  const view = new DataView(file.buffer, file.byteOffset, file.byteLength);
  if (!MAGIC.every((byte, index) => file[index] === byte)) throw new Error("not an xz file");
  const checkBytes = CHECK_BYTES[view.getUint8(7)] ?? 0;
  const decoder = new LzmaDecoder();
  let at = STREAM_HEADER_BYTES;
  // A block starts with its header's size. A zero in that place starts the index, which is last.
  while (view.getUint8(at)) {
    if (view.getUint8(at + 1) & 3) throw new Error("the xz file has a filter besides LZMA2");
    at += (view.getUint8(at) + 1) * 4;
    while (view.getUint8(at)) at = decodeChunk(file, view, at, decoder);
    at = Math.ceil((at + 1) / 4) * 4 + checkBytes;
  }
  return decoder.output;
}

/** Decode the LZMA2 chunk that starts at `at`, and return where it ends. */
function decodeChunk(file: Uint8Array, view: DataView, at: number, decoder: LzmaDecoder): number {
  const control = view.getUint8(at);
  const lowSize = view.getUint16(at + 1) + 1;
  if (control === STORED_AFTER_RESET || control >= RESETS_DICTIONARY) decoder.resetDictionary();
  if (control < COMPRESSED) {
    decoder.append(file.subarray(at + 3, at + 3 + lowSize));
    return at + 3 + lowSize;
  }
  if (control >= SETS_PROPERTIES) decoder.setProperties(view.getUint8(at + 5));
  if (control >= RESETS_STATE) decoder.resetState();
  const start = at + (control >= SETS_PROPERTIES ? 6 : 5);
  const end = start + view.getUint16(at + 3) + 1;
  decoder.decode(file.subarray(start, end), ((control & 0x1f) << 16) + lowSize);
  return end;
}
