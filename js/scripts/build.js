// Builds dist/ and model/. The model and the word lists come from the Python package.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

for (const folder of ["dist", "model"]) rmSync(folder, { recursive: true, force: true });
const bundle = "../model_artifacts/emplite_model";
for (const file of ["model.onnx", "tagger.bin"]) cpSync(`${bundle}/${file}`, `model/${file}`);
// The recipe and the scores would only take room.
const { format_version, name, files } = JSON.parse(readFileSync(`${bundle}/manifest.json`, "utf8"));
writeFileSync("model/manifest.json", JSON.stringify({ format_version, name, files }));
cpSync("../LICENSE", "LICENSE");

await build({
  entryPoints: ["src/index.ts", "src/platform/*.ts"],
  outdir: "dist",
  bundle: true,
  format: "esm",
  target: "es2022",
  packages: "external",
  external: ["#platform"], // the user's Node or bundler chooses one, by package.json's "imports"
  minify: true, // the model leaves little room under 3,000,000 bytes
});
