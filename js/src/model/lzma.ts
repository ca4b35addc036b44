/** LZMA, the compression inside an .xz file: bytes and back references, under a range coder. */

const PROBABILITY_BITS = 11;
const ADAPTATION_SHIFT = 5;
const STATES = 12;
const FIRST_STATE_AFTER_MATCH = 7;
const POSITION_STATES = 16;
const SHORTEST_MATCH = 2;
const FIRST_SLOT_WITH_DIRECT_BITS = 14;
const ALIGN_BITS = 4;

/** For each context, the chance that the next bit is 0. All start at one half. */
function chances(contexts: number): Uint16Array {
  return new Uint16Array(contexts).fill(1 << (PROBABILITY_BITS - 1));
}

function lengthModel() {
  const [short, medium] = [chances(POSITION_STATES * 8), chances(POSITION_STATES * 8)];
  return { choice: chances(2), short, medium, long: chances(256) };
}

function freshModel(literalContextBits: number) {
  return {
    isMatch: chances(STATES * POSITION_STATES),
    isRepeat: chances(STATES),
    /** Whether a repeat goes past the latest distance, past the second, and past the third. */
    isOlder: chances(3 * STATES),
    isLongRepeat: chances(STATES * POSITION_STATES),
    literals: chances(0x300 << literalContextBits),
    matchLength: lengthModel(),
    repeatLength: lengthModel(),
    slots: chances(4 * 64),
    nearDistances: chances(128),
    align: chances(1 << ALIGN_BITS),
  };
}

class RangeDecoder {
  // Both are unsigned 32-bit numbers, which a typed array keeps cheap.
  readonly #registers = new Uint32Array(2);
  readonly #input: Uint8Array;
  #at = 5;

  constructor(input: Uint8Array) {
    this.#input = input;
    this.#registers.set([-1, new DataView(input.buffer, input.byteOffset).getUint32(1)]);
  }

  bit(chances: Uint16Array, context: number): number {
    const range = this.#registers[0]!;
    const code = this.#registers[1]!;
    const chance = chances[context]!;
    const bound = (range >>> PROBABILITY_BITS) * chance;
    if (code < bound) {
      chances[context] = chance + (((1 << PROBABILITY_BITS) - chance) >> ADAPTATION_SHIFT);
      this.#narrow(bound, code);
      return 0;
    }
    chances[context] = chance - (chance >> ADAPTATION_SHIFT);
    this.#narrow(range - bound, code - bound);
    return 1;
  }

  /** A number whose bits are each as likely to be 0 as 1. */
  direct(bits: number): number {
    let value = 0;
    for (let count = 0; count < bits; count++) {
      const half = this.#registers[0]! >>> 1;
      const code = this.#registers[1]!;
      const bit = code >= half ? 1 : 0;
      this.#narrow(half, code - bit * half);
      value = (value << 1) | bit;
    }
    return value;
  }

  /** A number, highest bit first. The bits so far are each bit's context. */
  tree(chances: Uint16Array, offset: number, bits: number): number {
    let node = 1;
    while (node < 1 << bits) node = (node << 1) | this.bit(chances, offset + node);
    return node - (1 << bits);
  }

  /** The same, lowest bit first. */
  reversedTree(chances: Uint16Array, offset: number, bits: number): number {
    const reversed = this.tree(chances, offset, bits);
    let value = 0;
    for (let place = 0; place < bits; place++) value = (value << 1) | ((reversed >> place) & 1);
    return value;
  }

  #narrow(range: number, code: number): void {
    const needsByte = range < 1 << 24;
    this.#registers[0] = needsByte ? range << 8 : range;
    this.#registers[1] = needsByte ? (code << 8) | this.#input[this.#at++]! : code;
  }
}

export class LzmaDecoder {
  /** All of the output so far, which is also the dictionary that matches refer to. */
  #buffer = new Uint8Array(1 << 21);
  #size = 0;
  #dictionaryStart = 0;
  #previousByteBits = 0;
  #literalPositionBits = 0;
  #positionBits = 0;
  #model = freshModel(0);
  /** Sums up the kinds of the last few packets. */
  #state = 0;
  /** The last four distances, the latest first. */
  #distances = [1, 1, 1, 1];

  get output(): Uint8Array {
    return this.#buffer.subarray(0, this.#size);
  }

  setProperties(byte: number): void {
    this.#previousByteBits = byte % 9;
    this.#literalPositionBits = Math.floor(byte / 9) % 5;
    this.#positionBits = Math.floor(byte / 45);
  }

  resetDictionary(): void {
    this.#dictionaryStart = this.#size;
  }

  resetState(): void {
    this.#model = freshModel(this.#previousByteBits + this.#literalPositionBits);
    this.#state = 0;
    this.#distances = [1, 1, 1, 1];
  }

  append(bytes: Uint8Array): void {
    this.#reserve(bytes.length);
    this.#buffer.set(bytes, this.#size);
    this.#size += bytes.length;
  }

  /** Add the `size` bytes that `input` stands for. */
  decode(input: Uint8Array, size: number): void {
    this.#reserve(size);
    const coder = new RangeDecoder(input);
    const buffer = this.#buffer;
    for (const end = this.#size + size; this.#size < end; ) {
      const position = this.#size - this.#dictionaryStart;
      const positionState = position & ((1 << this.#positionBits) - 1);
      if (!coder.bit(this.#model.isMatch, this.#state * POSITION_STATES + positionState)) {
        buffer[this.#size] = this.#literal(coder, position);
        this.#size++;
        continue;
      }
      const stop = this.#size + this.#match(coder, positionState);
      const distance = this.#distances[0]!;
      if (distance > position || stop > end) throw new Error("the xz file is damaged");
      for (let at = this.#size; at < stop; at++) buffer[at] = buffer[at - distance]!;
      this.#size = stop;
    }
  }

  #literal(coder: RangeDecoder, position: number): number {
    const { literals } = this.#model;
    const state = this.#state;
    const previous = position ? this.#buffer[this.#size - 1]! : 0;
    const lowPosition = position & ((1 << this.#literalPositionBits) - 1);
    const bits = this.#previousByteBits;
    const offset = 0x300 * ((lowPosition << bits) + (previous >> (8 - bits)));
    let node = 1;
    if (state >= FIRST_STATE_AFTER_MATCH) {
      // The byte that would have continued the match is context, until a bit differs from it.
      const expected = this.#buffer[this.#size - this.#distances[0]!]!;
      for (let place = 7; place >= 0; place--) {
        const expectedBit = (expected >> place) & 1;
        node = (node << 1) | coder.bit(literals, offset + ((1 + expectedBit) << 8) + node);
        if ((node & 1) !== expectedBit) break;
      }
    }
    while (node < 0x100) node = (node << 1) | coder.bit(literals, offset + node);
    this.#state = state < 4 ? 0 : state - (state < 10 ? 3 : 6);
    return node & 0xff;
  }

  /** Decode a match: put its distance first in `#distances`, and return its length. */
  #match(coder: RangeDecoder, positionState: number): number {
    const model = this.#model;
    const state = this.#state;
    const afterLiteral = state < FIRST_STATE_AFTER_MATCH;
    if (!coder.bit(model.isRepeat, state)) {
      const length = matchLength(coder, model.matchLength, positionState);
      this.#useDistance(this.#newDistance(coder, length), 3);
      this.#state = afterLiteral ? 7 : 10;
      return length;
    }
    let age = 0;
    while (age < 3 && coder.bit(model.isOlder, age * STATES + state)) age++;
    if (age === 0 && !coder.bit(model.isLongRepeat, state * POSITION_STATES + positionState)) {
      this.#state = afterLiteral ? 9 : 11;
      return 1;
    }
    this.#useDistance(this.#distances[age]!, age);
    this.#state = afterLiteral ? 8 : 11;
    return matchLength(coder, model.repeatLength, positionState);
  }

  #useDistance(distance: number, replacedAge: number): void {
    for (let age = replacedAge; age > 0; age--) this.#distances[age] = this.#distances[age - 1]!;
    this.#distances[0] = distance;
  }

  /** A slot gives the distance's size and its two highest bits; the other bits follow. */
  #newDistance(coder: RangeDecoder, length: number): number {
    const { slots, nearDistances, align } = this.#model;
    const slot = coder.tree(slots, Math.min(length - SHORTEST_MATCH, 3) * 64, 6);
    if (slot < 4) return slot + 1;
    const bits = (slot >> 1) - 1;
    const base = ((2 | (slot & 1)) << bits) >>> 0;
    if (slot < FIRST_SLOT_WITH_DIRECT_BITS) {
      return base + coder.reversedTree(nearDistances, base - slot, bits) + 1;
    }
    const high = coder.direct(bits - ALIGN_BITS) << ALIGN_BITS;
    return base + high + coder.reversedTree(align, 0, ALIGN_BITS) + 1;
  }

  #reserve(bytes: number): void {
    if (this.#size + bytes <= this.#buffer.length) return;
    const larger = new Uint8Array(2 * (this.#size + bytes));
    larger.set(this.output);
    this.#buffer = larger;
  }
}

function matchLength(
  coder: RangeDecoder,
  { choice, short, medium, long }: ReturnType<typeof lengthModel>,
  positionState: number,
): number {
  if (!coder.bit(choice, 0)) return SHORTEST_MATCH + coder.tree(short, positionState * 8, 3);
  if (!coder.bit(choice, 1)) return SHORTEST_MATCH + 8 + coder.tree(medium, positionState * 8, 3);
  return SHORTEST_MATCH + 16 + coder.tree(long, 0, 8);
}
