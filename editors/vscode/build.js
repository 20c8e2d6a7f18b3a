// Makes build/bramble-VERSION.vsix: the extension in one file, with nothing to install.
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { notices } from "../../studio/notices.js";

const stage = "../../build-studio/vscode";
const { version } = JSON.parse(readFileSync("package.json", "utf8"));

rmSync(stage, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: `${stage}/extension.cjs`,
  bundle: true,
  minify: true,
  metafile: true,
  platform: "node",
  external: ["vscode"],
});
for (const name of [
  "package.json",
  "README.md",
  "brain.tmLanguage.json",
  "language-configuration.json",
])
  cpSync(name, `${stage}/${name}`);
cpSync("../../LICENSE", `${stage}/LICENSE`);
writeFileSync(`${stage}/notices.txt`, notices(Object.keys(metafile.inputs)));
writeFileSync(`${stage}/.vscodeignore`, "");
mkdirSync("../../build", { recursive: true });
await createVSIX({
  cwd: resolve(stage),
  packagePath: resolve(`../../build/bramble-${version}.vsix`),
  dependencies: false,
  allowMissingRepository: true,
});
