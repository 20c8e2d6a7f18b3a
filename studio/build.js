// Builds the app into build-studio/: site/ for any static host, and app.c, which holds the same
// files for bramble::debug. `./dev studio build` makes the WebAssembly first, then runs this.
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { argv } from "node:process";
import { build } from "esbuild";
import { notices } from "./notices.js";

const out = "../build-studio";

// An unchanged file keeps its time, so that nothing is linked again.
function write(path, content) {
  const bytes = Buffer.from(content);
  if (!existsSync(path) || !readFileSync(path).equals(bytes)) writeFileSync(path, bytes);
}

// One page with its script inside, so that the token need not be passed on.
async function page() {
  const bundle = { bundle: true, minify: true, write: false, outdir: out, metafile: true };
  const built = await build({
    ...bundle,
    entryPoints: ["src/main.tsx", "src/style.css"],
    format: "esm",
  });
  const [script, style] = built.outputFiles.map((file) => file.text);
  const hash = createHash("sha256").update(script).digest("base64");
  const parts = {
    script: `<script type="module">${script}</script>`,
    style: `<style>${style}</style>`,
    hash,
  };
  const html = readFileSync("src/index.html", "utf8").replace(
    /\{\{(\w+)\}\}/g,
    (_, name) => parts[name],
  );
  return { html, notices: notices(Object.keys(built.metafile.inputs)) };
}

function asC(files) {
  const arrays = files.map(({ content }, index) => {
    const numbers = Buffer.from(content)
      .join(",")
      .replace(/.{1,99}(,|$)/g, "$&\n");
    return `static const unsigned char file_${index}[] = {\n${numbers}};\n`;
  });
  const rows = files.map(
    ({ url, type }, index) => `{"${url}", "${type}", file_${index}, sizeof file_${index}},\n`,
  );
  return `#include "app.h"\n${arrays.join("")}const brm_app_file brm_app_files[] = {\n${rows.join("")}{0}};\n`;
}

if (argv.includes("--tests")) {
  rmSync(`${out}/tests`, { recursive: true, force: true });
  await build({
    entryPoints: ["tests/*.test.ts"],
    outdir: `${out}/tests`,
    outExtension: { ".js": ".cjs" },
    bundle: true,
    platform: "node",
    external: ["playwright-core"],
  });
} else {
  const { html, notices } = await page();
  const wasm = readFileSync(`${out}/wasm/bramble.wasm`);
  const files = [
    { name: "index.html", url: "/", type: "text/html; charset=utf-8", content: html },
    { name: "bramble.wasm", url: "/bramble.wasm", type: "application/wasm", content: wasm },
    {
      name: "notices.txt",
      url: "/notices.txt",
      type: "text/plain; charset=utf-8",
      content: notices,
    },
  ];
  mkdirSync(`${out}/site`, { recursive: true });
  for (const { name, content } of files) write(`${out}/site/${name}`, content);
  write(`${out}/app.c`, asC(files));
}
