// Streamlit can only add an entry to the browser's history. This component rewrites the current one.
import { rewriteAddress } from "../address.js";

/** These are written separately from the view's parameters. */
const PLACES = ["step", "where", "layout", "slide", "part"];

/**
 * A component that shows nothing. It writes either the view's `query` or the page's `part`.
 * @param {{data: {query?: Record<string, string>, part?: string}}} component
 */
export default function mount({ data }) {
  const now = new URLSearchParams(location.search);
  const wanted = new URLSearchParams(data.query ?? now);
  for (const [name, value] of now) if (PLACES.includes(name)) wanted.set(name, value);
  if (data.part) wanted.set("part", data.part);
  else if (data.part === "") wanted.delete("part");
  if (String(now) !== String(wanted)) rewriteAddress(wanted);
}
