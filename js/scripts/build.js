// Builds dist/ and model/. The model and the word lists come from the Python package.
import { cpSync, rmSync } from "node:fs";
import { build } from "esbuild";

for (const folder of ["dist", "model"]) rmSync(folder, { recursive: true, force: true });
for (const file of ["manifest.json", "model.onnx", "tagger.bin"]) {
  cpSync(`../model_artifacts/emplite_model/${file}`, `model/${file}`);
}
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
