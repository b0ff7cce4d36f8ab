// TeX as MathML, for explorer/lessons/maths.py, which runs this without a browser.
import temml from "temml";

/** @param {{tex: string, displayMode: boolean}} asked */
function typeset({ tex, displayMode }) {
  try {
    const options = { displayMode, annotate: true, xml: true, throwOnError: true };
    return { mathml: temml.renderToString(tex, options) };
  } catch (error) {
    if (error instanceof RangeError) return { error: "It is nested too deeply" };
    return {
      error: String(error instanceof Error ? error.message : error)
        .split(" at ")[0]
        .trim(),
    };
  }
}

Object.assign(globalThis, { main: typeset });
