// Bundles each script and style sheet of explorer/player/hosts into the folder that is named, and
// writes the libraries' licences beside them.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { argv } from "node:process";
import { build } from "esbuild";

const BANNER = "Built by make player. Do not edit.";
const [outdir, player] = [argv[2], "explorer/player"];
const read = (path) => readFileSync(path, "utf8").replaceAll("\r\n", "\n").trim();
const packages = new Set();

for (const host of readdirSync(`${player}/hosts`)) {
  const { metafile } = await build({
    entryPoints: [`${player}/hosts/${host}`],
    outdir,
    bundle: true,
    loader: { ".woff2": "empty" }, // Temml's font is only for a second kind of script letters
    minify: true,
    metafile: true,
    // A browser runs no module from file://, and the site's lessons should play from there too.
    // Python runs none either.
    format: ["site.js", "figure.js", "maths.js"].includes(host) ? "iife" : "esm",
    // For these browsers, esbuild flattens nested rules and adds the vendors' prefixes.
    target: ["safari16.2", "chrome111", "firefox121"],
    logLevel: "warning",
    banner: { js: `// ${BANNER}`, css: `/* ${BANNER} */` },
  });
  for (const path of Object.keys(metafile.inputs))
    packages.add(/.*node_modules\/((@[^/]+\/)?[^/]+)/.exec(path)?.[1]);
}
packages.delete(undefined);

const pinned = JSON.parse(read("package.json")).devDependencies;
const licences = [...packages].sort().map((name) => {
  const { version } = JSON.parse(read(`node_modules/${name}/package.json`));
  // Otherwise the same sources would give other bundles on another day.
  if (pinned[name] !== version) throw new Error(`Pin ${name} ${version} in package.json.`);
  return `${name} ${version}\n\n${read(`node_modules/${name}/LICENSE`)}`;
});
const all = [
  `PCC Explorer\n\n${read("LICENSE")}`,
  ...licences,
  read(`${player}/site/graphviz-licences.txt`),
];
writeFileSync(`${outdir}/licences.txt`, `${all.join(`\n\n${"=".repeat(80)}\n`)}\n`);
