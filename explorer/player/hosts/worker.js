// The site's Web Worker: it loads Pyodide and our Python, and passes messages on to them.
/** @import { FromWorker, PythonSource, ToWorker } from "../site/types.js" */

/** The size of Pyodide and our zip. A server that compresses them does not announce it. */
const EXPECTED_BYTES = 12.5e6;
const HOME = "/site";
const START = `
import sys
sys.path.insert(0, "${HOME}")
sys.dont_write_bytecode = True
from explorer.scene import routing
routing.engine = layout
from explorer.course.site.worker.messages import answer
answer`;

/** @type {(page: string, request: string, onPrint: (text: string) => void) => string} */
let answer;

/** @param {FromWorker} message */
function tell(message) {
  postMessage(message);
}

/** Wraps fetch, because Pyodide reports no progress and waits forever if a download fails. */
function watchDownloads() {
  const plain = fetch;
  let bytes = 0;
  let told = 0;
  const count = (/** @type {Uint8Array} */ chunk) => {
    bytes += chunk.length;
    const percent = Math.min(100, Math.floor((100 * bytes) / EXPECTED_BYTES));
    if (percent > told) {
      told = percent;
      tell({ percent });
    }
    return chunk;
  };
  self.fetch = async (address, options) => {
    try {
      const { ok, status, body } = await plain(address, options);
      if (!ok || !body) throw new Error(`status ${status}`);
      const counter = new TransformStream({ transform: (chunk, to) => to.enqueue(count(chunk)) });
      const whole = await new Response(body.pipeThrough(counter)).arrayBuffer();
      // Not every web space knows this type, without which a browser refuses WebAssembly.
      const type = `${address}`.endsWith(".wasm") ? "wasm" : "octet-stream";
      return new Response(whole, { headers: { "content-type": `application/${type}` } });
    } catch (error) {
      tell({ failed: `${address}: ${error}` });
      throw error;
    }
  };
  return () => (self.fetch = plain);
}

/** @param {PythonSource} source */
async function load({ folder, loader, runtime, stamp }) {
  const ours = (/** @type {string} */ name) => new URL(`${name}?v=${stamp}`, import.meta.url).href;
  const indexURL = new URL(folder, new URL("..", import.meta.url)).href;
  const unwatch = watchDownloads();
  /** @type {Promise<[typeof import("pyodide"), {default: any}]>} */
  const scripts = Promise.all([import(indexURL + loader), import(indexURL + runtime)]);
  /** @type {Promise<typeof import("./graphviz.js")>} */
  const drawing = import(ours("graphviz.js"));
  const [python, graphviz, archive] = await Promise.all([
    scripts.then(([{ loadPyodide }, { default: createPyodideModule }]) =>
      loadPyodide({ indexURL, createPyodideModule }),
    ),
    drawing.then(({ Graphviz }) => Graphviz.load()),
    fetch(ours("python.zip")).then((response) => response.arrayBuffer()),
  ]);
  unwatch();
  python.unpackArchive(archive, "zip", { extractDir: HOME });
  const layout = (/** @type {string} */ dot) => graphviz.layout(dot, "json", "nop2");
  answer = python.runPython(START, { globals: python.toPy({ layout }) });
}

onmessage = async (/** @type {MessageEvent<ToWorker>} */ { data }) => {
  try {
    if ("source" in data) {
      await load(data.source);
      tell({ reply: null });
    } else {
      const onPrint = (/** @type {string} */ printed) => tell({ printed });
      tell(JSON.parse(answer(data.page, JSON.stringify(data.request), onPrint)));
    }
  } catch (error) {
    tell({ failed: `${error}`.trim().split("\n").at(-1) ?? "" });
  }
};
