/** Read the vocabulary from an ONNX file's metadata, which JavaScript runtimes do not expose. */

const METADATA_FIELD = 14;
const VOCABULARY_KEY = "vocabulary";
const VARINT = 0;
const LENGTH_DELIMITED = 2;

export function readVocabulary(model: Uint8Array): string[] {
  const decoder = new TextDecoder();
  for (const [number, entry] of protobufFields(model)) {
    if (number !== METADATA_FIELD) continue;
    const [key, value] = Array.from(protobufFields(entry), ([, text]) => decoder.decode(text));
    if (key === VOCABULARY_KEY && value !== undefined) return value.split("\n");
  }
  throw new Error("the network has no vocabulary");
}

/** The number and the content of each field that holds bytes, text or another message. */
function* protobufFields(message: Uint8Array): Generator<[number, Uint8Array]> {
  let at = 0;
  const varint = () => {
    let value = 0;
    for (let scale = 1; at < message.length; scale *= 128) {
      const byte = message[at++]!;
      value += (byte & 127) * scale;
      if (byte < 128) break;
    }
    return value;
  };
  while (at < message.length) {
    const [tag, value] = [varint(), varint()];
    if (tag % 8 === LENGTH_DELIMITED) {
      yield [tag >> 3, message.subarray(at, at + value)];
      at += value;
    } else if (tag % 8 !== VARINT) {
      throw new Error("the network is not an ONNX file");
    }
  }
}
