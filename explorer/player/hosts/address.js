// Streamlit can only add an entry to the browser's history. This component rewrites the current one.
import { rewriteAddress } from "../address.js";

/** A component that shows nothing. @param {{data: {query: Record<string, string>}}} component */
export default function mount({ data }) {
  const now = new URLSearchParams(location.search);
  const wanted = new URLSearchParams(data.query);
  // The player writes these two.
  for (const [name, value] of now) if (name === "step" || name === "slide") wanted.set(name, value);
  if (String(now) !== String(wanted)) rewriteAddress(wanted);
}
