/** Convert offsets from UTF-16, in which this package counts, to the caller's unit. */

import type { Options } from "../options.js";

export function offsetConverter(
  text: string,
  unit: NonNullable<Options["offsets"]>,
): (offset: number) => number {
  if (unit === "utf16") return (offset) => offset;
  const converted = new Uint32Array(text.length + 1);
  let offset = 0;
  for (const character of text) {
    const size = unit === "utf8" ? utf8Bytes(character.codePointAt(0)!) : 1;
    converted[offset + character.length] = converted[offset]! + size;
    offset += character.length;
  }
  return (offset) => converted[offset]!;
}

function utf8Bytes(codePoint: number): number {
  return 1 + [0x80, 0x800, 0x10000].filter((first) => codePoint >= first).length;
}
