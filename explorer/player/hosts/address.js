// The address bar. Streamlit can only add to the browser's history, and this rewrites an entry.

/** Colons and commas are left as they are, so that a link stays readable. @param {URLSearchParams} query */
export function rewriteAddress(query) {
  const text = String(query).replaceAll("%3A", ":").replaceAll("%2C", ",");
  history.replaceState(history.state, "", location.pathname + (text && `?${text}`));
}

/** A component that shows nothing. @param {{data: {query: Record<string, string>}}} component */
export default function mount({ data }) {
  const [now, wanted] = [new URLSearchParams(location.search), new URLSearchParams(data.query)];
  // The player writes these two.
  for (const [name, value] of now) if (name === "step" || name === "slide") wanted.set(name, value);
  if (String(now) !== String(wanted)) rewriteAddress(wanted);
}
