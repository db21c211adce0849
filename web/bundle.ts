/** Puts the page, its script and the engine from `generated/` into one file. */

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { type BuildOptions, build } from "esbuild";

const OUTPUT = "dist/lifewarp.html";
const MAX_GZIPPED_BYTES = 1_000_000;
const XZ_OPTIONS = ["--stdout", "--check=crc32", "--lzma2=preset=9e,dict=4MiB,pb=0"];

async function bundled(entry: string, options: BuildOptions = {}): Promise<string> {
  const target = ["chrome120", "firefox128", "safari17"];
  const { outputFiles } = await build({
    ...options,
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    target,
  });
  return outputFiles.map((file) => file.text).join("");
}

function hashOf(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

// The bindings free themselves under `using` only if the symbol is there before they load.
const worker = await bundled("src/worker/main.ts", {
  banner: { js: 'Symbol.dispose ??= Symbol.for("Symbol.dispose");' },
});
// Base64 hides repeats from a server's gzip, so the module is compressed first. xz makes it a third smaller than gzip does.
const engine = execFileSync("xz", [...XZ_OPTIONS, "generated/engine_bg.wasm"], {
  maxBuffer: Infinity,
}).toString("base64");
const define = { WORKER_SCRIPT: JSON.stringify(worker), ENGINE_MODULE: JSON.stringify(engine) };
// The xz decoder asks for Node's streams, which it does not use in a browser.
const alias = { "stream/web": "data:text/javascript," };
const script = await bundled("src/main.ts", { define, alias, loader: { ".rle": "text" } });
const style = await bundled("src/style/index.css");

// The browser itself then refuses any request, and any markup that a bug might let in.
const policy = [
  "default-src 'none'",
  `script-src ${hashOf(script)} 'wasm-unsafe-eval'`,
  `style-src ${hashOf(style)}`,
  "worker-src blob:",
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
];
const page = readFileSync("src/index.html", "utf8")
  .replace("{{policy}}", policy.join("; "))
  .replace("<!-- style -->", () => `<style>${style}</style>`)
  .replace("<!-- script -->", () => `<script>${script}</script>`);

mkdirSync("dist", { recursive: true });
writeFileSync(OUTPUT, page);
const gzipped = gzipSync(page).length;
console.log(`web/${OUTPUT}: ${String(Buffer.byteLength(page))} bytes, ${String(gzipped)} gzipped`);
if (gzipped > MAX_GZIPPED_BYTES)
  throw new Error(`the page must be at most ${String(MAX_GZIPPED_BYTES)} bytes gzipped`);
