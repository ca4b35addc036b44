"""The packed library, as a user installs it, and the example that needs only the ONNX file."""

import json
import os
import shutil
import subprocess
import tarfile

import pytest
from tests.js.node import JS, npm
from tests.support import run, tool

from emplite.model.bundle import MODEL_FILE, default_folder

pytestmark = pytest.mark.full

MAX_BYTES = 3_000_000
TEXT = "Fresh bread every morning, baked in San Francisco"

# React Native has no WebAssembly, no Web Crypto, no streams and no files.
AS_ON_A_PHONE = f"""
import {{ readFileSync }} from "node:fs";
import * as runtime from "onnxruntime-node";
const lacking = ["WebAssembly", "crypto", "fetch", "DecompressionStream"];
for (const name of lacking) delete globalThis[name];
const {{ Emphasizer }} = await import("emplite");
const read = (name) => readFileSync(new URL(import.meta.resolve(`emplite/model/${{name}}`)));
const [manifest, network, tagger] = ["manifest.json", "model.onnx", "tagger.bin"].map(read);
const model = {{ manifest, network, tagger }};
for (const options of [{{ model }}, {{ runtime }}]) {{
  await Emphasizer.load(options).catch((error) => console.log(error.message));
}}
const emphasizer = await Emphasizer.load({{ model, runtime }});
console.log((await emphasizer.emphasize({TEXT!r}, {{ format: "html" }})).formatted);
"""

TYPED_CALLS = """
import { Emphasizer, InputError, type Result } from "emplite";
import * as runtime from "onnxruntime-web";
const emphasizer = await Emphasizer.load({ runtime });
const result: Result = await emphasizer.emphasize({ words: ["a"], top_m: 1 }, { format: "html" });
for (const item of await emphasizer.emphasizeBatch([result.text])) {
  console.log(item instanceof InputError ? item.code : item.spans[0]?.level);
}
// @ts-expect-error
await emphasizer.emphasize("a", { format: "pdf" });
"""


def test_the_package_is_small_and_holds_the_shipped_model(tarball):
    assert tarball.stat().st_size < MAX_BYTES
    with tarfile.open(tarball) as package:
        assert sum(member.size for member in package) < MAX_BYTES
        model = package.extractfile(f"package/model/{MODEL_FILE}").read()
        assert {"package/LICENSE", "package/README.md"} <= set(package.getnames())
    assert model == (default_folder() / MODEL_FILE).read_bytes()


def test_the_lock_file_names_no_registry():
    packages = json.loads((JS / "package-lock.json").read_text())["packages"]
    assert not [name for name, package in packages.items() if "resolved" in package]


def test_the_types_describe_real_calls(project):
    (project / "typed.ts").write_text(TYPED_CALLS)
    tsc = JS / "node_modules" / ".bin" / "tsc"
    run(tsc, "--strict", "--noEmit", "--module", "nodenext", "typed.ts", cwd=project)


def test_commonjs_can_require_it(project):
    script = "require('emplite').Emphasizer.load().then(() => console.log('loaded'))"
    assert run(tool("node"), "--input-type=commonjs", "-e", script, cwd=project) == "loaded\n"


def test_a_native_runtime_needs_nothing_that_react_native_lacks(project, emphasizer):
    npm("install", "--ignore-scripts", "--prefer-offline", "onnxruntime-node@1.31", cwd=project)
    (project / "phone.js").write_text(AS_ON_A_PHONE)
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "1"}
    printed = run(
        tool("node"), "--conditions=react-native", "phone.js", cwd=project, env=environment
    )
    no_runtime, no_model, formatted = printed.splitlines()
    assert "give onnxruntime-react-native as `runtime`" in no_runtime
    assert "`model` must be the contents" in no_model
    assert "<strong" in formatted
    assert formatted == emphasizer.emphasize(TEXT, format="html").formatted


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([default_folder() / MODEL_FILE, TEXT], "each token as an argument of its own"),
        ([default_folder() / MODEL_FILE], "at least one token"),
        (["missing.onnx", "sale"], "cannot load missing.onnx"),
        (["package.json", "sale"], "cannot load package.json"),
    ],
)
def test_the_token_example_refuses_a_wrong_call(project, arguments, cause):
    shutil.copy(JS.parent / "examples" / "on_device" / "score.js", project)
    command = [tool("node"), "score.js", *arguments]
    done = subprocess.run(command, cwd=project, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
