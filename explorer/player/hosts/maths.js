// TeX as MathML, for explorer/lessons/maths.py, which runs this without a browser.
import katex from "katex";

/** @param {{tex: string, displayMode: boolean}} asked */
function typeset({ tex, displayMode }) {
  try {
    return { mathml: katex.renderToString(tex, { displayMode, output: "mathml", strict: false }) };
  } catch (error) {
    if (error instanceof katex.ParseError) return { error: error.rawMessage };
    if (error instanceof RangeError) return { error: "It is nested too deeply" };
    throw error;
  }
}

Object.assign(globalThis, { main: typeset });
