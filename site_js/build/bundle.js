/** Bundles the page's scripts and styles, and the scripts that the build itself runs. */
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const common = {
  bundle: true,
  format: "esm",
  logLevel: "warning",
  entryNames: "[name]",
  preserveSymlinks: true, // A linked node_modules gives the same bytes, so cached results hold.
};
const page = { ...common, minify: true, target: "es2022", outdir: ".build/bundle", metafile: true };

// Every browser that runs the book reads woff2, so KaTeX's older font formats stay behind.
const woff2Only = {
  name: "woff2-only",
  setup: (bundler) =>
    bundler.onResolve({ filter: /\.(woff|ttf)$/ }, ({ path }) => ({ path, external: true })),
};

// The text's own fonts come inside the style sheet, so that no line moves when they arrive.
const textFontsInside = {
  name: "text-fonts-inside",
  setup: (bundler) =>
    bundler.onLoad(
      { filter: /((serif-4|inter)-latin|KaTeX_Main-Regular|KaTeX_Math-Italic).*\.woff2$/ },
      ({ path }) => ({ contents: readFileSync(path), loader: "dataurl" }),
    ),
};

rmSync(page.outdir, { recursive: true, force: true });
const results = await Promise.all([
  build({ ...page, entryPoints: ["site_js/page/main.ts"], splitting: true }),
  build({ ...page, entryPoints: ["site_js/python/worker.ts", "site_js/python/download.ts"] }),
  build({ ...page, entryPoints: ["site_js/page/material.ts"], format: "iife" }),
  build({
    ...page,
    entryPoints: ["site_js/offline/offline.ts"],
    format: "iife",
    outdir: ".build/offline",
  }),
  build({
    ...page,
    entryPoints: ["site_js/styles/book.css"],
    loader: { ".woff2": "file" },
    plugins: [woff2Only, textFontsInside],
  }),
  build({
    ...common,
    entryPoints: ["compile", "snapshot", "precompile", "run", "draw", "typeset", "pytest"].map(
      (n) => `site_js/build/${n}.ts`,
    ),
    platform: "node",
    external: ["pyodide", "canvas"],
    outdir: ".build/tools",
  }),
]);

// The files that reach readers, whose licences the site must carry.
const outputs = results.flatMap(({ metafile }) => Object.values(metafile?.outputs ?? {}));
const inputs = outputs.flatMap(({ inputs }) => Object.entries(inputs));
const fonts = results
  .flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {}))
  .filter((path) => path.endsWith(".woff2"));
const bundled = inputs.filter(([, { bytesInOutput }]) => bytesInOutput).map(([path]) => path);
writeFileSync(".build/bundled.json", JSON.stringify([...bundled, ...fonts]));
