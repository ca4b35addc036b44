"""The library's own xz decoder, against files that liblzma wrote."""

import hashlib
import json
import lzma
import random

from tests.support import run, tool

PRINT_HASHES = """
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { decompressXz } from "./src/model/xz.ts";
for (const path of process.argv.slice(1)) {
  console.log(createHash("sha256").update(decompressXz(readFileSync(path))).digest("hex"));
}
"""


def test_it_reads_every_kind_of_chunk_and_check(built, tmp_path):
    rng = random.Random(0)
    text = json.dumps([rng.randrange(1000) for _ in range(30_000)]).encode()
    noise = rng.randbytes(150_000)  # it does not compress, so it is stored
    other_contexts = [{"id": lzma.FILTER_LZMA2, "lc": 1, "lp": 3, "pb": 4}]
    cases = [
        (b"", {}),
        (b"a", {"check": lzma.CHECK_NONE}),
        (text, {"preset": 0, "check": lzma.CHECK_CRC32}),
        (text, {"filters": other_contexts, "check": lzma.CHECK_SHA256}),
        (noise + text + noise[::-1] + text * 20, {"preset": 2}),
    ]
    paths = [tmp_path / f"{number}.xz" for number in range(len(cases))]
    for path, (content, settings) in zip(paths, cases, strict=True):
        path.write_bytes(lzma.compress(content, **settings))
    node = tool("node"), "--import=tsx", "--input-type=module"
    printed = run(*node, "-e", PRINT_HASHES, *paths, cwd=built)
    assert printed.split() == [hashlib.sha256(content).hexdigest() for content, _ in cases]
