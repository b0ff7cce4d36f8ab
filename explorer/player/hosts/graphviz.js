// Graphviz as WebAssembly. It is large, so it has a bundle that changes only with its version.
export { Graphviz } from "@hpcc-js/wasm-graphviz";
